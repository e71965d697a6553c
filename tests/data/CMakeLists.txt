boardbench_test(data_test
  SOURCES table_test.cc table_property_test.cc text_encoding_test.cc
  DEPS coordinator_inputs_tables)

boardbench_test(tables_test
  SOURCES table_test.cc table_property_test.cc
  DEPS coordinator_inputs_tables)

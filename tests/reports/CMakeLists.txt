boardbench_test(reports_test
  SOURCES explain_test.cc formats_test.cc summarize_test.cc
  DEPS reports nlohmann_json::nlohmann_json)

boardbench_library(made_up
  SOURCES made_up_cases.cc made_up_boards.cc made_up_language.cc made_up_run.cc
  DEPS reports_analysis reports_analysis_gate)

add_executable(make_up_run make_up_run.cc)
target_link_libraries(make_up_run PRIVATE made_up reports_formats)
set_target_properties(make_up_run PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

boardbench_library(stats_simulation SOURCES simulation.cc DEPS common_stats)
target_compile_options(stats_simulation PRIVATE -O2)

boardbench_test(stats_test SOURCES paired_change_test.cc stats_test.cc DEPS stats_simulation)

# Prints the tables of docs/methods/statistics.md.
add_executable(interval_coverage interval_coverage.cc)
target_link_libraries(interval_coverage PRIVATE stats_simulation)
set_target_properties(interval_coverage PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

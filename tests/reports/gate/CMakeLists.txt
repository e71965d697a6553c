boardbench_library(gate_simulation
  SOURCES recording.cc trials.cc
  DEPS agent_jobs coordinator_plan reports_analysis reports_analysis_gate)

boardbench_test(gate_test
  SOURCES gate_test.cc simulation_test.cc
  DEPS gate_simulation reports_render_document reports_render_text)

# Prints the tables of docs/methods/regressions.md.
add_executable(gate_rates gate_rates.cc)
target_link_libraries(gate_rates PRIVATE gate_simulation)
set_target_properties(gate_rates PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

boardbench_library(gate_simulation
  SOURCES noise_model.cc trials.cc
  DEPS reports_analysis reports_analysis_gate)
target_compile_options(gate_simulation PRIVATE -O2)

boardbench_test(gate_test
  SOURCES gate_test.cc simulation_test.cc
  DEPS gate_simulation reports_render_document reports_render_text)

# Prints the tables of docs/methods/regressions.md.
add_executable(gate_rates gate_rates.cc)
target_link_libraries(gate_rates PRIVATE gate_simulation)
set_target_properties(gate_rates PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Each *_targets.cc gives parsers their samples and the properties that must hold
# for any input. The seeded tests and libFuzzer both run them.
file(GLOB targets CONFIGURE_DEPENDS *_targets.cc)
add_library(fuzz_targets OBJECT target.cc ${targets})
target_link_libraries(fuzz_targets PUBLIC agent_scripts agent_jobs agent_telemetry
  coordinator_deploy coordinator_dispatch coordinator_http coordinator_models
  coordinator_results coordinator_revision reports_formats workloads_runner)
boardbench_cold(fuzz_targets)
target_compile_definitions(fuzz_targets PRIVATE
  BOARDBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
boardbench_use_precompiled(fuzz_targets precompiled)

boardbench_test(parsers_test SOURCES mutator.cc parsers_test.cc DEPS fuzz_targets)

add_executable(fuzz_parsers EXCLUDE_FROM_ALL libfuzzer_entry.cc)
target_link_libraries(fuzz_parsers PRIVATE fuzz_targets)
if(BOARDBENCH_FUZZ)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()

boardbench_sources(sources .)
boardbench_test(agent_test
  SOURCES ${sources}
  DEPS agent_scripts agent_jobs agent_telemetry reports_wording)
add_dependencies(agent_test boardbench-reaper)

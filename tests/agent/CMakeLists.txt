boardbench_sources(sources .)
boardbench_test(agent_test
  SOURCES ${sources}
  DEPS agent_core reports)
add_dependencies(agent_test boardbench-reaper)

boardbench_sources(sources .)
boardbench_test(coordinator_test
  SOURCES ${sources}
  DEPS made_up deploy models)

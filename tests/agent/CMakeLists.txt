boardbench_test(agent_test
  SOURCES round_test.cc storage_test.cc worker_test.cc
  DEPS agent_core)
add_dependencies(agent_test boardbench-reaper)

boardbench_test(agent_test
  SOURCES board_test.cc round_test.cc storage_test.cc worker_test.cc
  DEPS agent_core reports)
add_dependencies(agent_test boardbench-reaper)

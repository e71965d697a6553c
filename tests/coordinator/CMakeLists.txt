boardbench_test(coordinator_test
  SOURCES dispatch_test.cc fleet_test.cc suite_test.cc
  DEPS coordinator_core)

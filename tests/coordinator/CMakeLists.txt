add_subdirectory(models)
add_subdirectory(tables)

boardbench_sources(sources .)
boardbench_test(coordinator_test
  SOURCES ${sources}
  DEPS made_up coordinator_deploy coordinator_dispatch coordinator_http coordinator_models
       coordinator_lookout coordinator_results reports_formats)

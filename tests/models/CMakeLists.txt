add_executable(models_driver models_driver.cc)
target_link_libraries(models_driver PRIVATE models)
boardbench_use_precompiled(models_driver precompiled)
set_target_properties(models_driver PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

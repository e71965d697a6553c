# Preloaded into the programs under test, which a sanitizer's runtime forbids.
if(NOT BOARDBENCH_SANITIZE)
  add_library(fault_shim MODULE disk_shim.c faketime_shim.c)
  target_compile_definitions(fault_shim PRIVATE _GNU_SOURCE)
  target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(fault_shim PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

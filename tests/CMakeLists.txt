find_package(GTest CONFIG REQUIRED)
# A second opinion on what RapidJSON writes.
find_package(nlohmann_json CONFIG REQUIRED)
include(GoogleTest)

add_library(test_support INTERFACE)
target_link_libraries(test_support INTERFACE common_os common_pki GTest::gmock GTest::gmock_main)
target_compile_definitions(test_support INTERFACE
  BOARDBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  BOARDBENCH_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
if(BOARDBENCH_SANITIZE)
  target_compile_definitions(test_support INTERFACE BOARDBENCH_SANITIZED)
endif()

boardbench_precompile(precompiled_tests HEADERS <gmock/gmock.h> DEPS GTest::gmock)
# Optimising GoogleTest's templates would double the build time.
target_compile_options(precompiled_tests PRIVATE -O0)

# boardbench_test(NAME SOURCES ... DEPS ...): one GoogleTest program.
function(boardbench_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPS" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE test_support ${ARG_DEPS})
  boardbench_use_precompiled(${name} precompiled_tests)
  boardbench_watch_threads(${name})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

add_subdirectory(common)
add_subdirectory(workloads)
add_subdirectory(agent)
add_subdirectory(reports)
add_subdirectory(coordinator)
add_subdirectory(fuzz)
add_subdirectory(faults)
add_subdirectory(e2e)

# Each test_*.py here is one test to ctest. They drive the built programs.
set(BOARDBENCH_PYTHON ${PROJECT_SOURCE_DIR}/build/venv/bin/python
    CACHE FILEPATH "A Python that has tests/requirements.txt installed")

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REPLACE test_ e2e. name ${name})
  add_test(NAME ${name}
    COMMAND ${BOARDBENCH_PYTHON} -B -m pytest --quiet ${module}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS e2e ENVIRONMENT
    "BOARDBENCH_BIN_DIR=${PROJECT_BINARY_DIR}/bin;BOARDBENCH_SANITIZED=${BOARDBENCH_SANITIZE}")
endforeach()

# Without a GPU it collects no test, for which pytest exits with 5.
set_tests_properties(e2e.gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 5)

# The tests of bundles and packages use dist/, which they skip when sanitized.
if(NOT BOARDBENCH_SANITIZE)
  add_test(NAME dist COMMAND ${PROJECT_SOURCE_DIR}/tests/e2e/make_dist.sh)
  set_tests_properties(dist PROPERTIES FIXTURES_SETUP dist RUN_SERIAL ON TIMEOUT 1800)
  set_tests_properties(e2e.bundles e2e.packages PROPERTIES FIXTURES_REQUIRED dist)
endif()

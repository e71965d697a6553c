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

# The longest start first, so that none is left to run alone at the end.
set_tests_properties(e2e.deploy e2e.models e2e.deploy_ansible e2e.deploy_service
  e2e.deploy_faults e2e.llm PROPERTIES COST 100)
set_tests_properties(e2e.llm PROPERTIES TIMEOUT 1800)

# Without a GPU it collects no test, for which pytest exits with 5.
set_tests_properties(e2e.gpu PROPERTIES LABELS gpu SKIP_RETURN_CODE 5)

# The tests of bundles and packages use dist/, which they skip when sanitized.
if(NOT BOARDBENCH_SANITIZE)
  add_test(NAME dist COMMAND ${PROJECT_SOURCE_DIR}/tests/e2e/make_dist.sh)
  set_tests_properties(dist PROPERTIES FIXTURES_SETUP dist TIMEOUT 1800 COST 900)
  set_tests_properties(e2e.bundles e2e.packages PROPERTIES FIXTURES_REQUIRED dist)
  add_test(NAME arm_wheels COMMAND ${PROJECT_SOURCE_DIR}/tests/e2e/fetch_arm_runtimes.sh)
  set_tests_properties(arm_wheels PROPERTIES FIXTURES_SETUP arm_wheels COST 700
    ENVIRONMENT BOARDBENCH_BIN_DIR=${PROJECT_BINARY_DIR}/bin)
  set_tests_properties(e2e.arm_runtimes PROPERTIES FIXTURES_REQUIRED "dist;arm_wheels" COST 700)
  # It builds the agent once more.
  set_tests_properties(e2e.packages PROPERTIES TIMEOUT 1800 COST 800)
endif()

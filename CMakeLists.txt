cmake_minimum_required(VERSION 3.25)
project(boardbench VERSION 0.1.0 LANGUAGES C CXX)

option(BOARDBENCH_TESTS "Build the tests" OFF)
option(BOARDBENCH_BENCH "Build the comparisons with peer tools" OFF)
option(BOARDBENCH_WERROR "Treat warnings as errors" OFF)
set(BOARDBENCH_SANITIZE "" CACHE STRING "Value for -fsanitize=, or empty")

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(workloads)
add_subdirectory(agent)
# Another processor gets the agent's programs alone.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(reports)
  add_subdirectory(coordinator)
endif()
add_subdirectory(deploy/bundle)

if(BOARDBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BOARDBENCH_BENCH)
  add_subdirectory(tests/bench)
endif()

include(cmake/Install.cmake)

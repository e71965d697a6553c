add_subdirectory(cuda)

boardbench_test(workloads_test
  SOURCES channel_json_test.cc checks_test.cc cpu_test.cc narrow_peak_test.cc
          portability_test.cc range_queue_test.cc runner_test.cc sharing_test.cc
          training_test.cc
  DEPS workloads_runner)
add_dependencies(workloads_test boardbench-runner)
target_compile_definitions(workloads_test PRIVATE
  BOARDBENCH_KERNEL_DIR="${PROJECT_BINARY_DIR}/workloads"
  BOARDBENCH_ARM_PROBE="${CMAKE_CURRENT_BINARY_DIR}/arm_probe")

include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

# The inputs, NEON kernels and checks as one static ARM program, for an emulator.
find_program(ARM_COMPILER aarch64-linux-gnu-g++)
if(NOT ARM_COMPILER OR BOARDBENCH_SANITIZE)
  return()
endif()

set(sources "")
foreach(library workloads_problem workloads_backends_cpu workloads_on_cpu)
  get_target_property(own ${library} SOURCES)
  list(APPEND sources ${own})
endforeach()
# The rest needs the standard library only.
list(FILTER sources EXCLUDE REGEX "(\\.o|/backend\\.cc)$")
list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN sources "" includes)
file(CONFIGURE OUTPUT arm_native.cc
     CONTENT "${includes}#include \"tests/workloads/probe.cc\"\n")

# arm_object(NAME SOURCE FLAGS...)
function(arm_object name source)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${ARM_COMPILER} -std=c++20 -DNDEBUG
            -march=armv8-a -I${PROJECT_SOURCE_DIR} ${ARGN}
            -MD -MF ${name}.d -c ${source} -o ${name}.o
    DEPENDS ${source}
    DEPFILE ${name}.d
    VERBATIM)
endfunction()

arm_object(arm_native ${CMAKE_CURRENT_BINARY_DIR}/arm_native.cc
  -O2 -ffp-contract=off
  -I${PROJECT_SOURCE_DIR}/workloads)
arm_object(arm_kernels ${PROJECT_SOURCE_DIR}/workloads/backends/cpu/kernels.cc
  -O3 -DBOARDBENCH_ISA=kNeon ${BOARDBENCH_KERNEL_OPTIONS}
  -I${PROJECT_BINARY_DIR}/workloads -isystem ${EIGEN3_INCLUDE_DIR})
add_custom_command(OUTPUT arm_probe
  COMMAND ${ARM_COMPILER} -static -pthread arm_native.o arm_kernels.o -o arm_probe
  DEPENDS arm_native.o arm_kernels.o
  VERBATIM)
add_custom_target(arm_probe_program DEPENDS arm_probe)
add_dependencies(workloads_test arm_probe_program)

# Never linked: it gives clang-tidy the probe's flags.
add_library(probe_flags OBJECT EXCLUDE_FROM_ALL probe.cc)
target_link_libraries(probe_flags PRIVATE boardbench_options)

include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Ptx.cmake)

boardbench_folder(workloads/catalog COLD USES common/base)
boardbench_folder(workloads/command COLD EXCEPT spec.cc
  USES common/json common/os common/stats common/table workloads/catalog
  LIBRARIES ${RE2_LIBRARY})
boardbench_folder(workloads/inference COLD USES workloads/catalog)
boardbench_folder(workloads/llm EXCEPT spec.cc USES workloads/catalog)

boardbench_folder(workloads/problem USES workloads/catalog)
boardbench_folder(workloads/backends USES workloads/problem)
boardbench_folder(workloads/backends/cpu EXCEPT kernels.cc
  USES common/os workloads/backends)
boardbench_folder(workloads/backends/cuda USES common/os workloads/backends
  LIBRARIES Eigen3::Eigen ${CMAKE_DL_LIBS})

# A workload's folder alone feeds three libraries, since only the runner may
# carry kernels. Every program has spec.cc. The runner has problem.cc; cpu.cc and
# cpu_kernel.h to run on the CPU; and cuda.cc and cuda_kernel.cu to run on a GPU.
boardbench_library(workload_specs SOURCES command/spec.cc llm/spec.cc
  DEPS workloads_command workloads_inference)
boardbench_library(workloads_on_cpu DEPS workloads_backends_cpu)
boardbench_library(workloads_on_cuda DEPS workloads_on_cpu workloads_backends_cuda)
foreach(library workload_specs workloads_on_cpu workloads_on_cuda)
  boardbench_link_whole(${library})
endforeach()
boardbench_cold(workload_specs)
# A fused multiply-add would change the inputs' bits.
foreach(library workloads_problem workloads_backends_cpu workloads_on_cpu)
  target_compile_options(${library} PRIVATE -ffp-contract=off)
endforeach()

file(GLOB specs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     inference/runtimes/*/spec.cc)
foreach(spec IN LISTS specs)
  cmake_path(GET spec PARENT_PATH folder)
  boardbench_layer(${folder} workloads/inference)
  target_sources(workload_specs PRIVATE ${PROJECT_SOURCE_DIR}/${spec})
endforeach()

set(kernel_includes "")
file(GLOB specs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     native/*/spec.cc probes/*/spec.cc)
foreach(spec IN LISTS specs)
  cmake_path(GET spec PARENT_PATH folder)
  boardbench_layer(${folder} workloads/backends/cpu workloads/backends/cuda)
  set(path ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/(spec|cuda)\\.cc$")
  target_sources(workload_specs PRIVATE ${path}/spec.cc)
  target_sources(workloads_on_cpu PRIVATE ${sources})
  if(EXISTS ${path}/cpu_kernel.h)
    string(APPEND kernel_includes "#include \"${folder}/cpu_kernel.h\"\n")
  endif()
  if(EXISTS ${path}/cuda.cc)
    target_sources(workloads_on_cuda PRIVATE ${path}/cuda.cc)
    boardbench_ptx(workloads_on_cuda ${path})
  endif()
endforeach()
file(CONFIGURE OUTPUT workload_kernels.inc CONTENT "${kernel_includes}")
boardbench_kernels(workloads_on_cpu backends/cpu/kernels.cc)

boardbench_folder(workloads/runner
  USES common/json common/pki workloads/backends/cpu workloads/backends/cuda
       workloads/inference
  LIBRARIES workload_specs workloads_on_cpu)
boardbench_embed_files(workloads_runner kAdapterFiles inference llm)
boardbench_program(boardbench-runner SOURCES runner/main.cc
  DEPS workloads_runner workloads_on_cuda)
target_compile_definitions(boardbench-runner PRIVATE
  BOARDBENCH_VERSION="${PROJECT_VERSION}")

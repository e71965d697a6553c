include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

# A folder each, with spec.cc and problem.cc; cpu.cc and cpu_kernel.h to run on
# the CPU; cuda.cc and cuda_kernel.cu to run on a GPU.
set(workloads
  bandwidth
  launch
  linreg
  matmul
  mlp_kfold
  peak_flops
  transfer
  vector_add
)

add_subdirectory(catalog)
add_subdirectory(command)

# Inputs, checks and CPU execution need the standard library only, so tests can
# build them for another processor. Workloads register themselves: depend on
# `native`, which links the whole archive.
boardbench_library(native_archive
  SOURCES problem/problem.cc problem/random.cc cpu/caches.cc cpu/isa.cc
          cpu/task.cc cpu/thread_pool.cc
  PUBLIC Threads::Threads)
# A fused multiply-add would change the inputs' bits.
target_compile_options(native_archive PRIVATE -ffp-contract=off)
add_library(native INTERFACE)
target_link_libraries(native INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,native_archive>")

set(kernel_includes "")
foreach(workload IN LISTS workloads)
  file(GLOB sources CONFIGURE_DEPENDS ${workload}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/(spec|cuda)\\.cc$")
  target_sources(native_archive PRIVATE ${sources})
  target_sources(catalog_archive PRIVATE ${workload}/spec.cc)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${workload}/cpu_kernel.h)
    string(APPEND kernel_includes "#include \"workloads/${workload}/cpu_kernel.h\"\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT workload_kernels.inc CONTENT "${kernel_includes}")
boardbench_kernels(native_archive cpu/kernels.cc)

add_subdirectory(cuda)
add_subdirectory(inference)

boardbench_library(runner BATCHED
  SOURCES runner/channel_json.cc runner/reference_cache.cc runner/round.cc
          runner/sampler.cc cpu/backend.cc
  PUBLIC catalog native
  PRIVATE nlohmann_json::nlohmann_json)
boardbench_program(boardbench-runner SOURCES runner/main.cc
  DEPS runner adapter cuda_backend)
target_compile_definitions(boardbench-runner PRIVATE
  BOARDBENCH_VERSION="${PROJECT_VERSION}")

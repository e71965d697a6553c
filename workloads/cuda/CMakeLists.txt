# Each workload's cuda.cc, with its cuda_kernel.cu embedded as PTX. They
# register themselves: depend on `cuda_backend`, which links the whole archive.
boardbench_library(cuda_archive BATCHED
  SOURCES backend.cc cublas.cc device.cc errors.cc gpu.cc half.cc libraries.cc
          memory_budget.cc
  PUBLIC catalog native PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})
add_library(cuda_backend INTERFACE)
target_link_libraries(cuda_backend INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,cuda_archive>")

# It runs on the build machine, and PTX is the same for every 64-bit host.
find_program(BOARDBENCH_CLANG NAMES clang++-14 clang++ REQUIRED
             NO_CMAKE_FIND_ROOT_PATH)

# A Jetson's oldest driver takes PTX 6.3. The path that leads nowhere keeps an
# installed Toolkit from raising that.
set(ptx_options -x cuda --cuda-device-only --cuda-gpu-arch=sm_50
  --cuda-path=${CMAKE_CURRENT_BINARY_DIR}/no-toolkit -nocudainc -nocudalib
  -Xclang -target-feature -Xclang +ptx63 -std=c++20 -O3 -ffreestanding
  -nostdlibinc -fno-strict-aliasing -Wall -Wextra -Wshadow
  -I${PROJECT_SOURCE_DIR} -include workloads/cuda/prelude.cuh)
if(BOARDBENCH_WERROR)
  list(APPEND ptx_options -Werror)
endif()

foreach(workload IN LISTS workloads)
  set(folder ${PROJECT_SOURCE_DIR}/workloads/${workload})
  if(NOT EXISTS ${folder}/cuda.cc)
    continue()
  endif()
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${workload}.ptx)
  add_custom_command(OUTPUT ${ptx}
    COMMAND ${BOARDBENCH_CLANG} ${ptx_options} -MD -MF ${ptx}.d -MT ${ptx}
            -S ${folder}/cuda_kernel.cu -o ${ptx}
    DEPENDS ${folder}/cuda_kernel.cu
    DEPFILE ${ptx}.d
    VERBATIM)
  boardbench_embed(cuda_archive ${ptx} ${workload}_ptx)
  target_sources(cuda_archive PRIVATE ${folder}/cuda.cc)
endforeach()

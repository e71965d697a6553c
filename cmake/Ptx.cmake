# Compiles CUDA kernels to PTX, with no Toolkit.

# It runs on the build machine, and PTX is the same for every 64-bit host.
find_program(BOARDBENCH_CLANG NAMES clang++-14 clang++ REQUIRED
             NO_CMAKE_FIND_ROOT_PATH)

# A Jetson's oldest driver takes PTX 6.3. The path that leads nowhere keeps an
# installed Toolkit from raising that.
set(ptx_options -x cuda --cuda-device-only --cuda-gpu-arch=sm_50
  --cuda-path=${CMAKE_CURRENT_BINARY_DIR}/no-toolkit -nocudainc -nocudalib
  -Xclang -target-feature -Xclang +ptx63 -std=c++20 -O3 -ffreestanding
  -nostdlibinc -fno-strict-aliasing -Wall -Wextra -Wshadow
  -I${PROJECT_SOURCE_DIR} -include workloads/backends/cuda/prelude.cuh)
if(BOARDBENCH_WERROR)
  list(APPEND ptx_options -Werror)
endif()

# boardbench_ptx(TARGET FOLDER): embeds FOLDER/cuda_kernel.cu as NAME_ptx, where
# NAME is the folder's.
function(boardbench_ptx target folder)
  cmake_path(GET folder FILENAME name)
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx)
  add_custom_command(OUTPUT ${ptx}
    COMMAND ${BOARDBENCH_CLANG} ${ptx_options} -MD -MF ${ptx}.d -MT ${ptx}
            -S ${folder}/cuda_kernel.cu -o ${ptx}
    DEPENDS ${folder}/cuda_kernel.cu
    DEPFILE ${ptx}.d
    VERBATIM)
  boardbench_embed(${target} ${ptx} ${name}_ptx)
endfunction()

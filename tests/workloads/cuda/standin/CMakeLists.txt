# A CUDA driver and a cuBLAS that run on the host. Never installed; a process
# gets them only through LD_LIBRARY_PATH (see tests/e2e/standin.py).
find_package(Boost 1.74 REQUIRED COMPONENTS context)

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workloads/*/*/cuda_kernel.cu)
list(TRANSFORM kernels REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN kernels "" includes)
file(CONFIGURE OUTPUT cuda_kernels.inc CONTENT "${includes}")

add_library(standin_driver SHARED blocks.cc driver.cc kernels.cc machine.cc)
target_include_directories(standin_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(standin_driver PUBLIC boardbench_options PRIVATE Boost::context)
set_target_properties(standin_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

add_library(standin_cublas SHARED cublas.cc ${PROJECT_SOURCE_DIR}/workloads/backends/cuda/half.cc)
target_link_libraries(standin_cublas PRIVATE standin_driver Eigen3::Eigen)
set_target_properties(standin_cublas PROPERTIES OUTPUT_NAME cublas SUFFIX .so.10
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cublas)

foreach(library standin_driver standin_cublas)
  target_compile_options(${library} PRIVATE -fno-strict-aliasing
    -fno-semantic-interposition $<IF:$<CONFIG:Sanitize,Draft>,-O1,-O3>)
endforeach()

# The loader stops at a file of the right name, even an empty one. These keep it
# from going on to a real cuBLAS.
foreach(version 13 12 11 10 10.0)
  file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/libcublas.so.${version})
endforeach()

add_subdirectory(standin)

boardbench_test(cuda_test SOURCES cuda_test.cc DEPS cuda_backend runner standin_driver)

add_subdirectory(standin)

boardbench_test(cuda_test SOURCES cuda_test.cc DEPS workloads_on_cuda workloads_runner standin_driver)

# The peers that run.py times beside boardbench.
find_package(benchmark CONFIG REQUIRED)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)

add_executable(openblas_peer openblas_peer.cc)
target_link_libraries(openblas_peer PRIVATE workloads_runner PkgConfig::OPENBLAS)

add_executable(google_benchmark_peer google_benchmark_peer.cc)
target_link_libraries(google_benchmark_peer PRIVATE workloads_on_cpu benchmark::benchmark)

set_target_properties(openblas_peer google_benchmark_peer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

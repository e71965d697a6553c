boardbench_folder(common/base
  LIBRARIES absl::status absl::statusor absl::strings absl::str_format proto)
boardbench_folder(common/os USES common/base LIBRARIES Threads::Threads)
boardbench_folder(common/pki COLD USES common/os LIBRARIES OpenSSL::Crypto)
boardbench_folder(common/rpc COLD USES common/pki)
boardbench_folder(common/json USES common/base)
target_include_directories(common_json SYSTEM PRIVATE ${DRAGONBOX_INCLUDE_DIR})
boardbench_folder(common/stats USES common/base)
boardbench_folder(common/table USES common/json)

target_compile_definitions(common_rpc PRIVATE BOARDBENCH_VERSION="${PROJECT_VERSION}")
# The coverage tests call it millions of times, under the sanitizers too.
target_compile_options(common_stats PRIVATE -O2)

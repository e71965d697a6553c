add_subdirectory(data)

boardbench_sources(sources config dispatch inference lab plan results)
list(REMOVE_ITEM sources dispatch/grpc_network.cc)
boardbench_library(coordinator_core BATCHED
  SOURCES ${sources}
  PUBLIC catalog command_output common data proto reports stats absl::time
  PRIVATE OpenSSL::Crypto ${SQLITECPP_LIBRARY} SQLite::SQLite3
          tomlplusplus::tomlplusplus common_json PkgConfig::STB ZLIB::ZLIB
          ${RE2_LIBRARY} PkgConfig::EXIF PkgConfig::WEBP)
boardbench_embed(coordinator_core lab/schema.sql kSchema)
boardbench_embed(coordinator_core lab/schema_2.sql kSchema2)
boardbench_embed(coordinator_core ../suites/quick.toml kQuickSuite)
boardbench_embed(coordinator_core ../suites/full.toml kFullSuite)
boardbench_embed(coordinator_core ../suites/vision.toml kVisionSuite)
boardbench_embed(coordinator_core ../suites/why-is-my-gpu-slow.toml
  kWhySlowSuite)

add_subdirectory(deploy)
add_subdirectory(models)

boardbench_sources(sources cli)
boardbench_program(boardbench
  SOURCES ${sources} dispatch/grpc_network.cc
  DEPS coordinator_core deploy models proto_grpc CLI11::CLI11 common_json)

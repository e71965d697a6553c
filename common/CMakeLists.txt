boardbench_sources(sources .)
list(REMOVE_ITEM sources json.cc)
boardbench_library(common
  SOURCES ${sources}
  PUBLIC absl::status absl::statusor absl::strings absl::str_format
  PRIVATE OpenSSL::Crypto proto)
set_source_files_properties(version.cc PROPERTIES
  COMPILE_DEFINITIONS BOARDBENCH_VERSION="${PROJECT_VERSION}")

boardbench_library(common_json
  SOURCES json.cc
  PUBLIC common proto nlohmann_json::nlohmann_json)

add_subdirectory(stats)
add_subdirectory(table)

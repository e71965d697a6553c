boardbench_library(common
  SOURCES address.cc clock.cc credentials.cc files.cc json_lines.cc line_source.cc
          param_text.cc power_trace.cc process.cc resources.cc sha256.cc text.cc version.cc
  PUBLIC absl::status absl::statusor absl::strings absl::str_format
  PRIVATE OpenSSL::Crypto proto)
set_source_files_properties(version.cc PROPERTIES
  COMPILE_DEFINITIONS BOARDBENCH_VERSION="${PROJECT_VERSION}")

boardbench_library(common_json
  SOURCES json.cc
  PUBLIC common proto nlohmann_json::nlohmann_json)

add_subdirectory(stats)

boardbench_library(common
  SOURCES clock.cc files.cc json_lines.cc param_text.cc resources.cc
          sha256.cc text.cc
  PUBLIC absl::status absl::statusor absl::strings absl::str_format
  PRIVATE OpenSSL::Crypto protobuf::libprotobuf)

add_subdirectory(stats)

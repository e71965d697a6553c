# Every third-party library the programs use. `./dev` installs them.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(Protobuf REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)
pkg_check_modules(GRPC REQUIRED IMPORTED_TARGET grpc++)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

# The coordinator's alone.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(Boost 1.74 REQUIRED)
  find_package(tomlplusplus CONFIG REQUIRED)
  pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
  find_package(SQLite3 REQUIRED)
  find_library(SQLITECPP_LIBRARY SQLiteCpp REQUIRED)
endif()

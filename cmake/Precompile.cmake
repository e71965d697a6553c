# The sanitized builds parse the libraries' headers once, which is most of their
# build time. The ordinary build does not, so a missing #include still shows.

set(library_headers
  <algorithm> <chrono> <filesystem> <functional> <iostream> <map> <mutex>
  <optional> <random> <set> <span> <thread> <variant>
  <absl/algorithm/container.h> <absl/container/flat_hash_map.h>
  <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
  <absl/strings/str_join.h> <absl/strings/str_split.h>
  <google/protobuf/struct.pb.h> <google/protobuf/wire_format.h>)

# boardbench_precompile(NAME [HEADERS more...] [DEPS deps...])
function(boardbench_precompile name)
  if(NOT BOARDBENCH_SANITIZE)
    return()
  endif()
  cmake_parse_arguments(ARG "" "" "HEADERS;DEPS" ${ARGN})
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PRIVATE boardbench_options ${ARG_DEPS})
  # It holds absolute paths, so ccache must not hand it to another clone.
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "")
  target_precompile_headers(${name} PRIVATE ${library_headers} ${ARG_HEADERS})
endfunction()

function(use_precompiled_unless_optimised target name)
  get_target_property(options ${target} COMPILE_OPTIONS)
  if(NOT options MATCHES "-O[123]")
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()

# It waits for the end of the target's folder, when all its options are known.
function(boardbench_use_precompiled target name)
  if(BOARDBENCH_SANITIZE)
    cmake_language(EVAL CODE
      "cmake_language(DEFER CALL use_precompiled_unless_optimised ${target} ${name})")
  endif()
endfunction()

boardbench_precompile(precompiled)

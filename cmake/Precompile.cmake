# Parses the libraries' headers and the messages once, not once for each folder.

set(library_headers
  <algorithm> <chrono> <filesystem> <functional> <map> <mutex> <optional> <set>
  <span> <thread> <variant>
  <absl/algorithm/container.h> <absl/container/flat_hash_map.h>
  <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
  <absl/strings/str_join.h> <absl/strings/str_split.h>
  <proto/agent.pb.h> <proto/record.pb.h>)

# boardbench_precompile(NAME [HEADERS more...] [DEPS deps...])
function(boardbench_precompile name)
  cmake_parse_arguments(ARG "" "" "HEADERS;DEPS" ${ARGN})
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PRIVATE boardbench_options proto_headers ${ARG_DEPS})
  # It holds absolute paths, so ccache must not hand it to another clone.
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "")
  target_precompile_headers(${name} PRIVATE ${library_headers} ${ARG_HEADERS})
endfunction()

# Clang refuses a header that was compiled with optimisation on for code with it
# off, and the reverse.
function(use_precompiled_if_alike target name)
  get_target_property(options ${target} COMPILE_OPTIONS)
  if(CMAKE_BUILD_TYPE STREQUAL Release OR NOT options MATCHES "(^|;)-O[123]")
    target_precompile_headers(${target} REUSE_FROM ${name})
    # The header is never twice the same, so ccache would hash it for nothing.
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
endfunction()

# It waits for the end of the target's folder, when all its options are known.
function(boardbench_use_precompiled target name)
  target_link_libraries(${target} PRIVATE proto_headers)
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL use_precompiled_if_alike ${target} ${name})")
endfunction()

boardbench_precompile(precompiled)

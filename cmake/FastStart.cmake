# Loading up to sixty shared libraries takes longer than a short round, and each
# round starts a process. So where the libraries have static archives, as on
# Debian, the programs take those and share only glibc. A sanitized build keeps
# the shared ones, which its suppressions name.

if(NOT CMAKE_BUILD_TYPE STREQUAL Release OR CMAKE_CROSSCOMPILING)
  return()
endif()
foreach(library c grpc protobuf absl_base crypto sqlite3 stdc++)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${library}.a
    OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT IS_ABSOLUTE "${archive}")
    message(STATUS "No lib${library}.a, so the programs use shared libraries")
    return()
  endif()
endforeach()

set(link_archives ${PROJECT_SOURCE_DIR}/deploy/bundle/link.sh)
foreach(program boardbench boardbench-agent boardbench-reaper boardbench-runner)
  set_target_properties(${program} PROPERTIES
    CXX_LINKER_LAUNCHER ${link_archives} LINK_DEPENDS ${link_archives})
  target_link_options(${program} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endforeach()
# These two start for every job or round, and talk to nobody but their agent.
target_link_options(boardbench-reaper PRIVATE -static)
target_link_options(boardbench-runner PRIVATE -no-pie)
target_sources(boardbench PRIVATE $<TARGET_OBJECTS:own_toml>)

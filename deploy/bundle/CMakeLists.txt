# The target `portable_agent` and, for the host, `portable_coordinator`: the
# programs that `./dev dist` packs, linked into portable/ to need nothing of the
# machine they run on.

set(portable_dir ${PROJECT_BINARY_DIR}/portable)

foreach(part own_openssl own_resolver)
  add_library(${part} OBJECT EXCLUDE_FROM_ALL ${part}.cc)
  target_link_libraries(${part} PRIVATE boardbench_options OpenSSL::Crypto)
endforeach()

# portable(PROGRAM GROUP [OPTIONS link options...] [PARTS object libraries...])
function(portable program group)
  cmake_parse_arguments(ARG "" "" "OPTIONS;PARTS" ${ARGN})
  if(CMAKE_CROSSCOMPILING OR program STREQUAL launcher)
    set(target ${program})
  else()
    # Linked again from the objects of the ordinary program.
    set(target portable-${program})
    add_executable(${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${program}>)
    get_target_property(libraries ${program} LINK_LIBRARIES)
    target_link_libraries(${target} PRIVATE ${libraries})
  endif()
  foreach(part IN LISTS ARG_PARTS)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()
  target_link_options(${target} PRIVATE ${ARG_OPTIONS}
    -s LINKER:--gc-sections,-z,relro,-z,now)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${program}
    RUNTIME_OUTPUT_DIRECTORY ${portable_dir}
    LINKER_LANGUAGE CXX
    CXX_LINKER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/link.sh
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/link.sh
    SKIP_BUILD_RPATH ON)
  add_dependencies(${group} ${target})
endfunction()

add_executable(launcher EXCLUDE_FROM_ALL launcher.cc)
target_link_libraries(launcher PRIVATE boardbench_options)

# Only C crosses into the host's libraries, so they keep their own libstdc++.
set(glibc_only -static-libstdc++ -static-libgcc)

add_custom_target(portable_agent)
portable(launcher portable_agent OPTIONS -static)
portable(boardbench-reaper portable_agent OPTIONS -static)
portable(boardbench-agent portable_agent OPTIONS -static-pie
         PARTS own_openssl own_resolver)
portable(boardbench-runner portable_agent OPTIONS ${glibc_only})

if(NOT CMAKE_CROSSCOMPILING)
  file(CONFIGURE OUTPUT own_toml.cc
       CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
  add_library(own_toml OBJECT EXCLUDE_FROM_ALL
    ${CMAKE_CURRENT_BINARY_DIR}/own_toml.cc)
  target_link_libraries(own_toml PRIVATE tomlplusplus::tomlplusplus)
  target_compile_options(own_toml PRIVATE -O1)

  add_custom_target(portable_coordinator)
  portable(boardbench portable_coordinator OPTIONS ${glibc_only}
           PARTS own_openssl own_toml)
endif()

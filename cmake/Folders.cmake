# A folder of sources is one static library, compiled as one translation unit.

# boardbench_layer(FOLDER USES...): lets FOLDER include those folders, and what
# they may. Each must have been declared, so there can be no cycle.
# tools/layers.py holds the #include lines against the list that this writes.
function(boardbench_layer folder)
  set(reach ${folder})
  foreach(used IN LISTS ARGN)
    get_property(further GLOBAL PROPERTY reach:${used})
    if(NOT further)
      message(FATAL_ERROR "${folder} uses ${used}, which is not declared before it")
    endif()
    list(APPEND reach ${further})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_property(GLOBAL PROPERTY reach:${folder} ${reach})
  list(JOIN reach " " line)
  file(APPEND ${PROJECT_BINARY_DIR}/layers.txt "${line}\n")
endfunction()
file(WRITE ${PROJECT_BINARY_DIR}/layers.txt "")

# boardbench_folder(FOLDER [USES folders...] [LIBRARIES others...]
#                   [EXCEPT files...] [COLD] [REGISTERS])
# The target of `a/b` is `a_b`. It has every .cc file but programs' *main.cc.
# COLD code is not worth the build time of -O2. Nothing refers to code that
# REGISTERS itself, so it is linked whole.
function(boardbench_folder folder)
  cmake_parse_arguments(ARG "COLD;REGISTERS" "" "USES;LIBRARIES;EXCEPT" ${ARGN})
  boardbench_layer(${folder} ${ARG_USES})
  set(path ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cc)
  list(FILTER sources EXCLUDE REGEX "main\\.cc$")
  list(TRANSFORM ARG_EXCEPT PREPEND ${path}/)
  list(REMOVE_ITEM sources ${ARG_EXCEPT} "")
  string(REPLACE / _ name ${folder})
  list(TRANSFORM ARG_USES REPLACE / _)
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${ARG_USES} ${ARG_LIBRARIES})
    return()
  endif()
  boardbench_library(${name} SOURCES ${sources} DEPS ${ARG_USES} ${ARG_LIBRARIES})
  if(ARG_COLD)
    boardbench_cold(${name})
  endif()
  if(ARG_REGISTERS)
    boardbench_link_whole(${name})
  endif()
endfunction()

function(boardbench_cold target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Gives TARGET's objects to every program that depends on it, however remotely.
function(boardbench_link_whole target)
  set_property(TARGET ${target} APPEND PROPERTY
    INTERFACE_LINK_LIBRARIES_DIRECT $<TARGET_OBJECTS:${target}>)
endfunction()

# The few shapes of target that the project has.

# boardbench_sources(VARIABLE FOLDER...): the .cc files in those folders, so that
# a new file needs no build line.
function(boardbench_sources variable)
  list(TRANSFORM ARGN APPEND /*.cc OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  list(TRANSFORM files REPLACE "^\\./" "")
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# boardbench_library(NAME SOURCES ... DEPS ...)
function(boardbench_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPS" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC boardbench_options ${ARG_DEPS})
  boardbench_use_precompiled(${name} precompiled)
endfunction()

add_custom_target(programs)

# boardbench_program(NAME SOURCES ... [DEPS deps...]): built into bin/ and
# installed. The programs find each other as siblings.
function(boardbench_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEPS" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE boardbench_options ${ARG_DEPS})
  if(ARG_DEPS)
    boardbench_use_precompiled(${name} precompiled)
    boardbench_cold(${name})
  endif()
  boardbench_watch_threads(${name})
  add_dependencies(programs ${name})
  install(TARGETS ${name})
endfunction()

# boardbench_embed(TARGET FILE SYMBOL): compiles a text file into TARGET as
# `extern const std::string_view boardbench::embedded::SYMBOL`.
function(boardbench_embed target file symbol)
  cmake_path(ABSOLUTE_PATH file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.cc)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${source}
            -DSYMBOL=${symbol} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# boardbench_embed_files(TARGET SYMBOL FOLDERS...): embeds the Python under them.
# TARGET can then include "SYMBOL.inc", which defines `boardbench::embedded::SYMBOL`:
# pairs of a file's path in its folder and a pointer to its text.
function(boardbench_embed_files target symbol)
  set(declarations "")
  set(entries "")
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.py)
    foreach(name IN LISTS names)
      string(REGEX REPLACE "[^A-Za-z0-9]" "" text "${symbol}${name}")
      boardbench_embed(${target} ${folder}/${name} ${text})
      string(APPEND declarations "extern const std::string_view ${text};\n")
      string(APPEND entries "{\"${name}\", &${text}},\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${symbol}.inc CONTENT
"namespace boardbench::embedded {\n${declarations}
constexpr std::pair<const char*, const std::string_view*> ${symbol}[] = {
${entries}};\n}\n")
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Language level, compiler cache, warnings and sanitizers.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A target's files share most of their headers and templates.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# No library waits for another to be compiled.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Only the kernels are worth the build time of -O3; they ask for it themselves.
# With a section for each function, a program keeps only those that it calls.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -ffunction-sections -fdata-sections")
# Debian builds Abseil and gRPC with NDEBUG, and their headers must agree.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")
set(CMAKE_CXX_FLAGS_DRAFT "-O0 -DNDEBUG")
set(CMAKE_CXX_FLAGS_FUZZ "-O1 -g1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 ${CCACHE})
endif()

# A bundle has the same bytes wherever it was built.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)

# GCC otherwise collects its garbage, and walks the precompiled header, several
# times in each unit.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=700000>)
endif()

add_library(boardbench_options INTERFACE)
target_include_directories(boardbench_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(boardbench_options INTERFACE
  -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
  # Designated initializers leave fields out on purpose.
  -Wno-missing-field-initializers
  # GCC 12 reports impossible overlaps inside std::string (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>
  $<$<BOOL:${BOARDBENCH_WERROR}>:-Werror>)
# Each round starts a process, so libraries that it does not use cost time.
target_link_options(boardbench_options INTERFACE LINKER:--as-needed)

if(BOARDBENCH_SANITIZE)
  add_compile_options(-fsanitize=${BOARDBENCH_SANITIZE} -fno-sanitize-recover=all
    -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/sanitizers/library_checks.txt)
  add_link_options(-fsanitize=${BOARDBENCH_SANITIZE})
endif()

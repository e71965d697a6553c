boardbench_sources(sources .)
boardbench_library(stats
  SOURCES ${sources}
  PUBLIC common)
# The coverage tests call it millions of times, under the sanitizers too.
target_compile_options(stats PRIVATE -O2)

boardbench_sources(sources .)
boardbench_library(table BATCHED
  SOURCES ${sources}
  PUBLIC common)

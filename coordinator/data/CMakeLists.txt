boardbench_sources(sources .)
boardbench_library(data BATCHED
  SOURCES ${sources}
  PUBLIC common catalog table)

boardbench_sources(sources .)
boardbench_library(models BATCHED
  SOURCES ${sources}
  PUBLIC deploy
  PRIVATE OpenSSL::Crypto)

foreach(module Calibration Convert Edgetpu Errors Forms Idx Main Matmul Mnist Output)
  string(TOLOWER ${module} name)
  boardbench_embed(models python/models_${name}.py kModels${module})
endforeach()

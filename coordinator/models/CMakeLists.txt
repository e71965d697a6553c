boardbench_sources(sources .)
boardbench_library(models BATCHED
  SOURCES ${sources}
  PUBLIC deploy
  PRIVATE OpenSSL::Crypto)
boardbench_embed_files(models kModelsFiles python/*.py)

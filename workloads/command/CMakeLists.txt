# The agent runs commands itself, so that no runner stands between the
# stopwatch and the program. Here is what needs no process.
target_sources(catalog_archive PRIVATE rules.cc spec.cc)

boardbench_sources(sources .)
list(REMOVE_ITEM sources rules.cc spec.cc)
boardbench_library(command_output BATCHED
  SOURCES ${sources}
  PUBLIC catalog common proto
  PRIVATE ${RE2_LIBRARY} nlohmann_json::nlohmann_json table)

# Each workload adds its spec.cc. Those register themselves, so nothing refers
# to them and the whole archive must be linked: depend on `catalog`.
boardbench_library(catalog_archive BATCHED
  SOURCES catalog.cc dataset.cc param_spec.cc params.cc
  PUBLIC common proto)

add_library(catalog INTERFACE)
target_link_libraries(catalog INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,catalog_archive>")

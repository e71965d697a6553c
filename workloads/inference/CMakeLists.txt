target_sources(catalog_archive PRIVATE spec.cc)

boardbench_library(adapter SOURCES adapter.cc PUBLIC catalog)
boardbench_embed_files(adapter kAdapterFiles ../adapters/*.py)

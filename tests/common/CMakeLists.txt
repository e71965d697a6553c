boardbench_sources(sources .)
boardbench_test(common_test SOURCES ${sources} DEPS proto)

boardbench_library(stats
  SOURCES drift.cc interval.cc ranks.cc stopping_rule.cc warmup.cc
  PUBLIC common)
# The coverage tests call it millions of times, under the sanitizers too.
target_compile_options(stats PRIVATE -O2)

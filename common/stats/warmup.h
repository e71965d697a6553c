// Tells warm-up from the steady state, from raw samples alone.
#ifndef BOARDBENCH_COMMON_STATS_WARMUP_H_
#define BOARDBENCH_COMMON_STATS_WARMUP_H_

#include <cstddef>
#include <span>

namespace boardbench::stats {

// How many leading samples are warm-up: at most half of them.
size_t CountWarmupSamples(std::span<const double> samples);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_WARMUP_H_

// What a result delivers when it is kept at work, slow operations included.
#ifndef BOARDBENCH_REPORTS_MODEL_LOAD_H_
#define BOARDBENCH_REPORTS_MODEL_LOAD_H_

#include <cstddef>
#include <optional>
#include <string>

#include "common/stats/interval.h"
#include "reports/model/rare.h"

namespace boardbench::model {

// A stream that drops no more of its frames than this keeps up.
inline constexpr double kMostDropped = 0.01;

// Frames that came on their own clock, with `interval`.
struct Arrivals {
  // For each stream, a second.
  double rate = 0;
  // As fractions: of all frames, and of the worst stream's.
  double dropped = 0;
  stats::Estimate worst_dropped;
};

struct Load {
  // Operations a second of the worst stream. Of a `duration`, at its end.
  stats::Estimate rate;
  // One over the mean time of an operation, without any pause.
  stats::Estimate busy_rate;
  // Of the worst stream, from a frame's arrival. Absent with too few samples.
  std::optional<stats::Estimate> p99;
  size_t latencies = 0;
  // The least and the most of the rounds' peaks, with what ran beside.
  std::optional<stats::Estimate> memory_bytes;

  size_t streams = 1;
  // Of a search: how many keep up, and what stopped it.
  std::optional<size_t> max_streams;
  std::string streams_bound;
  // It ran out of time, so more may keep up.
  bool search_unfinished = false;
  Rare<Arrivals> arrivals;
  // With `beside`: its time over its time alone.
  Rare<stats::Estimate> slowdown;

  // And the share of its frames that the worst load with a camera dropped.
  Rare<stats::Estimate> load_dropped;

  // Others worked at the same time, which is then in its time.
  bool contended() const { return streams > 1 || slowdown; }
  bool any() const { return arrivals || contended(); }
  bool drops_frames() const {
    return arrivals && arrivals->worst_dropped.value > kMostDropped;
  }
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_LOAD_H_

// As credible_times.h, for what a round says of its streams.
#ifndef BOARDBENCH_COMMON_BASE_CREDIBLE_STREAMS_H_
#define BOARDBENCH_COMMON_BASE_CREDIBLE_STREAMS_H_

#include <algorithm>
#include <cstdint>

#include "common/base/credible_times.h"
#include "proto/runner.pb.h"

namespace boardbench {

// Of `streams`. The adapters' search stops there too.
inline constexpr int kMaxStreams = 128;

inline bool IsCredibleStream(const v1::Stream& stream) {
  // So that sums over rounds cannot wrap.
  constexpr uint64_t kMostFrames = uint64_t{1} << 40;
  return stream.dropped() < stream.frames() && stream.frames() <= kMostFrames &&
         stream.span_s() >= kShortestSampleS &&
         IsCredibleTime(stream.span_s()) && !stream.latencies_s().empty() &&
         std::ranges::all_of(stream.latencies_s(), IsCredibleTime);
}

template <typename Streams>
bool AreCredibleStreams(const Streams& streams) {
  return streams.size() <= kMaxStreams &&
         std::all_of(streams.begin(), streams.end(), IsCredibleStream);
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_CREDIBLE_STREAMS_H_

#include "agent/rounds/load_losses.h"

#include <algorithm>

namespace boardbench::rounds {

void LoadLosses::Note(const v1::RoundReport& report) {
  const auto& counters = report.counters();
  if (counters.contains("dropped") && counters.contains("overrun")) {
    by_time_[report.sampling_at_s()] = {counters.at("dropped"),
                                        counters.at("overrun")};
  }
}

std::optional<double> LoadLosses::ShareDuring(double from_s, double to_s,
                                              double interval_s) const {
  // One late frame must not pass for a load that is too slow.
  constexpr double kLeastFrames = 3;
  if (by_time_.size() < 2) return std::nullopt;
  auto last = by_time_.lower_bound(to_s);
  if (last == by_time_.end()) --last;
  auto first = by_time_.upper_bound(
      std::min(from_s, last->first - kLeastFrames * interval_s));
  if (first != by_time_.begin()) --first;
  if (first == last) return std::nullopt;
  const double dropped = last->second.dropped - first->second.dropped;
  const double overrun = last->second.overrun - first->second.overrun;
  // One that is 2% too slow drops only every 50th frame, and a short round
  // ends before the first. Its overrun is the same loss, without the rounding.
  const double lost = overrun > 0 ? std::max(overrun, dropped - 1) : dropped;
  const double share = lost * interval_s / (last->first - first->first);
  return share > 0 ? std::min(share, 1.0) : 0;
}

}  // namespace boardbench::rounds

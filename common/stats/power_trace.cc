#include "common/stats/power_trace.h"

#include <algorithm>
#include <cmath>

namespace boardbench::stats {
namespace {

// Between figure i - 1 and figure i.
double JoulesUpTo(const v1::PowerTrace& trace, int i) {
  const double watts = trace.averaged()
                           ? trace.watts(i)
                           : (trace.watts(i - 1) + trace.watts(i)) / 2;
  return watts * (trace.at_s(i) - trace.at_s(i - 1));
}

int Length(const v1::PowerTrace& trace) {
  return std::min(trace.at_s_size(), trace.watts_size());
}

}  // namespace

std::optional<double> MeanWatts(const v1::PowerTrace& trace, double from_s,
                                double to_s) {
  double joules = 0;
  double covered_s = 0;
  int intervals = 0;
  for (int i = 1; i < Length(trace); ++i) {
    if (trace.at_s(i - 1) < from_s || trace.at_s(i) > to_s) continue;
    joules += JoulesUpTo(trace, i);
    covered_s += trace.at_s(i) - trace.at_s(i - 1);
    ++intervals;
  }
  const double watts = joules / covered_s;
  if (intervals < 2 || covered_s < (to_s - from_s) / 2 ||
      !std::isfinite(watts) || watts <= 0) {
    return std::nullopt;
  }
  return watts;
}

void Condense(v1::PowerTrace& trace) {
  constexpr int kMostFigures = 1000;
  const int length = Length(trace);
  if (length <= kMostFigures) return;
  const int stride = length / kMostFigures + 1;
  v1::PowerTrace means = trace;
  means.set_averaged(true);
  means.mutable_at_s()->Truncate(1);
  means.mutable_watts()->Truncate(1);
  double joules = 0;
  for (int i = 1; i < length; ++i) {
    joules += JoulesUpTo(trace, i);
    const double span_s = trace.at_s(i) - *means.at_s().rbegin();
    if ((i % stride != 0 && i + 1 < length) || span_s <= 0) continue;
    means.add_at_s(trace.at_s(i));
    means.add_watts(joules / span_s);
    joules = 0;
  }
  trace = std::move(means);
}

}  // namespace boardbench::stats

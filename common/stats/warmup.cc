#include "common/stats/warmup.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/stats/interval.h"

namespace boardbench::stats {
namespace {

// The time above which a sample is slower than `steady` explains.
double SlowAbove(std::span<const double> steady) {
  // Two standard deviations of a normal distribution.
  constexpr double kMedianDeviations = 3;
  constexpr double kLeastExcess = 0.01;
  // A few samples understate their spread, so they need a larger excess.
  constexpr double kExcessOverOneSample = 0.3;

  const double median = Median(steady);
  std::vector<double> deviations;
  deviations.reserve(steady.size());
  for (const double sample : steady) {
    deviations.push_back(std::abs(sample - median));
  }
  return median + std::max({kMedianDeviations * Median(deviations),
                            kLeastExcess * median,
                            kExcessOverOneSample / steady.size() * median});
}

}  // namespace

// Warm-up is the prefix in which slow samples outnumber the others by the most.
// Each counts once, however slow, so a late spike cannot claim what precedes
// it.
size_t CountWarmupSamples(std::span<const double> samples) {
  const size_t half = samples.size() / 2;
  if (half == 0) return 0;
  const double slow = SlowAbove(samples.subspan(half));
  size_t warmup = 0;
  std::ptrdiff_t lead = 0;
  std::ptrdiff_t best_lead = 0;
  for (size_t i = 0; i < half; ++i) {
    lead += samples[i] > slow ? 1 : -1;
    if (lead > best_lead) {
      best_lead = lead;
      warmup = i + 1;
    }
  }
  return warmup;
}

}  // namespace boardbench::stats

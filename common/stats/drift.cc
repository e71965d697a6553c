#include "common/stats/drift.h"

#include <cmath>
#include <cstddef>

#include "common/stats/interval.h"
#include "common/stats/ranks.h"

namespace boardbench::stats {
namespace {

// Fewer rounds than this fall into order too often by chance.
constexpr size_t kRoundsForDrift = 9;

// Student's t for the rank correlation. Correlated neighbours look like a short
// trend, which is why the usual 2 would not do.
constexpr double kTrendThreshold = 4.25;

}  // namespace

std::optional<double> DetectDrift(std::span<const double> rounds,
                                  double tolerance) {
  if (rounds.size() < kRoundsForDrift) return std::nullopt;
  const double explained = std::pow(TrendCorrelation(Rank(rounds)), 2);
  if (explained * (rounds.size() - 2) <
      kTrendThreshold * kTrendThreshold * (1 - explained)) {
    return std::nullopt;
  }
  const size_t third = rounds.size() / 3;
  const double change =
      Median(rounds.last(third)) / Median(rounds.first(third)) - 1;
  if (std::abs(change) <= tolerance) return std::nullopt;
  return change;
}

}  // namespace boardbench::stats

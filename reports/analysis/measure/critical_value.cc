#include "reports/analysis/measure/critical_value.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numeric>

namespace boardbench::measure {

double CriticalValue(double freedom, double chance) {
  return quantile(complement(boost::math::students_t(freedom), chance / 2));
}

std::optional<double> JackknifeReach(std::span<const double> left_out,
                                     double chance) {
  // As many as McNemar's test needs flips.
  constexpr size_t kFewestGroups = 6;
  if (left_out.size() < kFewestGroups) return std::nullopt;
  const auto groups = static_cast<double>(left_out.size());
  const double mean =
      std::accumulate(left_out.begin(), left_out.end(), 0.0) / groups;
  double squares = 0;
  for (const double value : left_out) squares += std::pow(value - mean, 2);
  const double reach = CriticalValue(groups - 1, chance) *
                       std::sqrt(squares * (groups - 1) / groups);
  return std::isfinite(reach) ? std::optional(reach) : std::nullopt;
}

double LeastShare(double ours, double others, double chance) {
  return ours == 0 ? 0 : boost::math::ibeta_inv(ours, others + 1, chance / 2);
}

}  // namespace boardbench::measure

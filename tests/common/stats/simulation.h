// Seeded timings with a known median, and how the statistics fare on them.
#ifndef BOARDBENCH_TESTS_COMMON_STATS_SIMULATION_H_
#define BOARDBENCH_TESTS_COMMON_STATS_SIMULATION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace boardbench {

enum class Shape {
  kLogNormal,
  // A floor with an exponential tail above it.
  kExponential,
  // One round in ten takes half as long again.
  kSpiky,
  // Three rounds in ten are in a slower mode.
  kTwoModes,
  // Exponential shocks that die away over the next rounds.
  kShocks,
};

inline constexpr std::array kShapes = {Shape::kLogNormal, Shape::kExponential,
                                       Shape::kSpiky, Shape::kTwoModes,
                                       Shape::kShocks};

struct Noise {
  Shape shape = Shape::kLogNormal;
  // The spread of the main mode, as a fraction of the median.
  double level = 0;
  // Lag-1 correlation of the AR(1) process that the shape is made from.
  double correlation = 0;
};

// Stationary series of timings whose true median is 1.
class Timings {
 public:
  Timings(const Noise& noise, uint64_t seed);

  // Begins a series that is independent of the last.
  void Restart();
  double Next();
  // A whole new series.
  std::vector<double> Series(size_t length);

 private:
  double Step();

  Noise noise_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  std::exponential_distribution<double> exponential_;
  double state_ = 0;
  double median_state_ = 0;
};

enum class Quantity { kMedian, kPairedRatio, kUnpairedRatio };

struct Scenario {
  Quantity quantity = Quantity::kMedian;
  Noise noise;
  // The rounds that the budget pays for.
  size_t budget_rounds = 0;
};

std::string Describe(const Scenario& scenario);

// Every shape and budget, with noise from well under the precision to well over
// it.
std::vector<Scenario> Scenarios(Quantity quantity, double correlation,
                                const std::vector<size_t>& budgets);

inline constexpr double kSimulatedPrecision = 0.02;

struct Coverage {
  // The share of trials whose interval held the true value.
  double ours = 0;
  // For kMedian: the same for the order-statistic interval that assumes
  // independent rounds, and the median of our width over its width.
  double plain = 0;
  double width_over_plain = 0;
};

// Each trial takes rounds until DecideStop() ends it. The same arguments give
// the same result.
Coverage MeasureCoverage(const Scenario& scenario, int trials);

// How often drift is reported when times climb steadily by `rise` in all.
double DriftRate(const Noise& noise, size_t rounds, double rise, int trials);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_COMMON_STATS_SIMULATION_H_

#include "tests/common/stats/simulation.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "absl/strings/str_format.h"
#include "common/stats/drift.h"
#include "common/stats/interval.h"
#include "common/stats/stopping_rule.h"

namespace boardbench {
namespace {

constexpr double kTrueRatio = 1.25;

// The narrowest symmetric pair of order statistics with 95% binomial coverage.
stats::Interval PlainInterval(std::vector<double> rounds) {
  std::sort(rounds.begin(), rounds.end());
  const size_t n = rounds.size();
  double probability = std::pow(0.5, n);
  double tail = probability;
  size_t skipped = 0;
  while (true) {
    probability *= (n - skipped) / (skipped + 1.0);
    tail += probability;
    if (tail > 0.025) return {rounds[skipped], rounds[n - 1 - skipped]};
    ++skipped;
  }
}

// Runs one case for each source, as a group.
std::vector<stats::Evidence> RunGroup(std::span<Timings> sources,
                                      size_t budget_rounds) {
  const stats::StoppingRule rule{.precision = kSimulatedPrecision,
                                 .budget = Seconds(budget_rounds),
                                 .min_rounds = stats::kRoundsForInterval,
                                 .max_rounds = 1000};
  std::vector<stats::Evidence> group(sources.size());
  for (Timings& source : sources) source.Restart();
  while (stats::DecideStop(rule, group) == stats::StopDecision::kContinue) {
    for (size_t i = 0; i < group.size(); ++i) {
      group[i].rounds.push_back(sources[i].Next() * (i == 0 ? 1 : kTrueRatio));
      group[i].spent += Seconds(1);
    }
  }
  return group;
}

stats::Estimate RunRatio(const Scenario& scenario,
                         std::span<Timings, 2> sources) {
  if (scenario.quantity == Quantity::kPairedRatio) {
    const auto pair = RunGroup(sources, scenario.budget_rounds);
    return stats::EstimatePairedRatio(pair[1].rounds, pair[0].rounds);
  }
  auto slow = RunGroup(sources.first(1), scenario.budget_rounds)[0].rounds;
  for (double& round : slow) round *= kTrueRatio;
  const auto fast = RunGroup(sources.last(1), scenario.budget_rounds)[0].rounds;
  return stats::EstimateUnpairedRatio(stats::EstimateMedian(slow),
                                      stats::EstimateMedian(fast));
}

// FNV-1a, since std::hash differs between libraries.
uint64_t SeedOf(const Scenario& scenario) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : Describe(scenario)) hash = (hash ^ c) * 0x100000001b3;
  return hash;
}

}  // namespace

Timings::Timings(const Noise& noise, uint64_t seed)
    : noise_(noise), random_(seed) {
  Restart();
  if (noise.shape == Shape::kShocks) {
    // This median has no closed form.
    std::vector<double> states(200'000);
    for (double& state : states) state = Step();
    median_state_ = stats::Median(states);
  }
}

void Timings::Restart() {
  state_ = normal_(random_);
  if (noise_.shape != Shape::kShocks) return;
  for (double memory = 1; memory > 1e-3; memory *= noise_.correlation) Step();
}

double Timings::Step() {
  const double r = noise_.correlation;
  const double shock = noise_.shape == Shape::kShocks
                           ? exponential_(random_) - 1
                           : normal_(random_);
  state_ = r * state_ + std::sqrt(1 - r * r) * shock;
  return state_;
}

double Timings::Next() {
  constexpr double kTopTenth = 1.2816;
  constexpr double kTopThreeTenths = 0.5244;
  const double z = Step() - median_state_;
  const double level = noise_.level;
  switch (noise_.shape) {
    case Shape::kExponential:
      return 1 - level * std::log(std::erfc(z / std::numbers::sqrt2));
    case Shape::kSpiky:
      return std::exp(level * z) * (z > kTopTenth ? 1.5 : 1);
    case Shape::kTwoModes:
      return std::exp(level * (z > kTopThreeTenths ? z + 5 : z));
    default:
      return std::exp(level * z);
  }
}

std::vector<double> Timings::Series(size_t length) {
  Restart();
  std::vector<double> series(length);
  for (double& value : series) value = Next();
  return series;
}

std::string Describe(const Scenario& scenario) {
  constexpr std::array kQuantityNames = {"median", "paired ratio",
                                         "unpaired ratio"};
  constexpr std::array kShapeNames = {"log-normal", "exponential", "spiky",
                                      "two modes", "shocks"};
  return absl::StrFormat(
      "%s, %s, noise %g%%, correlation %g, budget of %d rounds",
      kQuantityNames[static_cast<size_t>(scenario.quantity)],
      kShapeNames[static_cast<size_t>(scenario.noise.shape)],
      scenario.noise.level * 100, scenario.noise.correlation,
      scenario.budget_rounds);
}

std::vector<Scenario> Scenarios(Quantity quantity, double correlation,
                                const std::vector<size_t>& budgets) {
  std::vector<Scenario> scenarios;
  for (const Shape shape : kShapes) {
    for (const double level : {0.005, 0.015, 0.03, 0.1}) {
      for (const size_t budget : budgets) {
        scenarios.push_back({quantity, {shape, level, correlation}, budget});
      }
    }
  }
  return scenarios;
}

Coverage MeasureCoverage(const Scenario& scenario, int trials) {
  const uint64_t seed = SeedOf(scenario);
  Coverage coverage;
  if (scenario.quantity == Quantity::kMedian) {
    Timings source(scenario.noise, seed);
    std::vector<double> widths;
    for (int trial = 0; trial < trials; ++trial) {
      const auto rounds =
          RunGroup({&source, 1}, scenario.budget_rounds)[0].rounds;
      const stats::Interval ours = *stats::EstimateMedian(rounds).interval;
      const stats::Interval plain = PlainInterval(rounds);
      coverage.ours += ours.Contains(1);
      coverage.plain += plain.Contains(1);
      widths.push_back((ours.high - ours.low) / (plain.high - plain.low));
    }
    coverage.width_over_plain = stats::Median(widths);
  } else {
    std::array sources = {Timings(scenario.noise, seed),
                          Timings(scenario.noise, seed + 1)};
    for (int trial = 0; trial < trials; ++trial) {
      coverage.ours +=
          RunRatio(scenario, sources).interval->Contains(kTrueRatio);
    }
  }
  coverage.ours /= trials;
  coverage.plain /= trials;
  return coverage;
}

double DriftRate(const Noise& noise, size_t rounds, double rise, int trials) {
  Timings source(noise, /*seed=*/rounds);
  double found = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> series = source.Series(rounds);
    for (size_t i = 0; i < rounds; ++i) {
      series[i] *= 1 + rise * i / (rounds - 1);
    }
    found += stats::DetectDrift(series, kSimulatedPrecision).has_value();
  }
  return found / trials;
}

}  // namespace boardbench

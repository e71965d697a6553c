#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "common/stats/drift.h"
#include "common/stats/interval.h"
#include "common/stats/stopping_rule.h"
#include "common/stats/warmup.h"
#include "tests/common/stats/simulation.h"

namespace boardbench {
namespace {

using Values = std::vector<double>;

TEST(Median, IsTheMiddleValueOrTheMeanOfTheMiddleTwo) {
  EXPECT_EQ(stats::Median(Values{7}), 7);
  EXPECT_EQ(stats::Median(Values{9, 1, 2}), 2);
  EXPECT_EQ(stats::Median(Values{4, 100, 1, 2}), 3);
}

TEST(Interval, ExistsFromSixRoundsOn) {
  const stats::Estimate five = stats::EstimateMedian(Values{3, 1, 5, 2, 4});
  EXPECT_EQ(five.value, 3);
  EXPECT_FALSE(five.interval);
  EXPECT_FALSE(stats::RelativeHalfWidth(five));

  const stats::Estimate six = stats::EstimateMedian(Values{3, 1, 5, 2, 6, 4});
  EXPECT_EQ(six.value, 3.5);
  ASSERT_TRUE(six.interval);
  EXPECT_LT(six.interval->low, 1);
  EXPECT_GT(six.interval->high, 6);
}

TEST(Interval, IsPositiveAndFiniteAndHoldsTheEstimate) {
  std::vector<Values> cases = {Values(6, 0.25),
                               {1, 1, 1, 1, 1, 1e6},
                               {1e-300, 1e-200, 1, 1, 1e200, 1e308},
                               {1, 2, 1, 2, 1, 2, 1, 2}};
  Timings wild({Shape::kTwoModes, 1.0, 0.9}, /*seed=*/1);
  for (size_t n = 6; n < 200; ++n) cases.push_back(wild.Series(n));
  for (const Values& rounds : cases) {
    const stats::Estimate median = stats::EstimateMedian(rounds);
    const Values reversed(rounds.rbegin(), rounds.rend());
    for (const stats::Estimate& estimate :
         {median, stats::EstimatePairedRatio(rounds, reversed),
          stats::EstimateUnpairedRatio(median, median)}) {
      EXPECT_GT(estimate.interval->low, 0);
      EXPECT_TRUE(std::isfinite(estimate.interval->high));
      EXPECT_TRUE(estimate.interval->Contains(estimate.value));
    }
  }
}

TEST(Interval, IsWiderWhenNeighboursAreAlike) {
  Values climbing(41);
  std::iota(climbing.begin(), climbing.end(), 100);
  Values mixed;
  for (size_t i = 0; i < 41; ++i) mixed.push_back(climbing[i * 16 % 41]);
  EXPECT_EQ(stats::EstimateMedian(climbing).value,
            stats::EstimateMedian(mixed).value);
  EXPECT_GT(*stats::RelativeHalfWidth(stats::EstimateMedian(climbing)),
            2 * *stats::RelativeHalfWidth(stats::EstimateMedian(mixed)));
}

TEST(Interval, IsLittleWiderThanThePlainOneForIndependentRounds) {
  // Few rounds cannot show that they are independent.
  for (const auto& [budget, most] : {std::pair(25U, 1.6), {120U, 1.1}}) {
    const Scenario scenario{
        Quantity::kMedian, {Shape::kLogNormal, 0.1, 0}, budget};
    EXPECT_LT(MeasureCoverage(scenario, 200).width_over_plain, most);
  }
}

TEST(Ratio, PairingCancelsWhatDisturbsBoth) {
  const Values base = {1, 3, 2, 8, 1.5, 4, 2.5};
  const Values twice = {2, 6, 4, 16, 3, 8, 5};
  const stats::Estimate paired = stats::EstimatePairedRatio(twice, base);
  EXPECT_EQ(paired.value, 2);
  EXPECT_EQ(stats::RelativeHalfWidth(paired), 0);
  EXPECT_TRUE(stats::EstimateUnpairedRatio(stats::EstimateMedian(twice),
                                           stats::EstimateMedian(base))
                  .interval->Contains(1));
}

TEST(Ratio, UnpairedAddsTheErrorsInSquares) {
  const stats::Estimate top{
      6, stats::Interval{6 * std::exp(-0.03), 6 * std::exp(0.12)}};
  const stats::Estimate bottom{
      2, stats::Interval{2 * std::exp(-0.05), 2 * std::exp(0.04)}};
  const stats::Estimate ratio = stats::EstimateUnpairedRatio(top, bottom);
  EXPECT_EQ(ratio.value, 3);
  EXPECT_NEAR(ratio.interval->low, 3 * std::exp(-0.05), 1e-12);
  EXPECT_NEAR(ratio.interval->high, 3 * std::exp(0.13), 1e-12);
  EXPECT_FALSE(stats::EstimateUnpairedRatio(top, stats::Estimate{2}).interval);
}

void ExpectCoverage(Quantity quantity, double correlation,
                    const std::vector<size_t>& budgets, int trials) {
  for (const Scenario& scenario : Scenarios(quantity, correlation, budgets)) {
    EXPECT_GE(MeasureCoverage(scenario, trials).ours, 0.93)
        << Describe(scenario);
  }
}

TEST(Coverage, HoldsForIndependentRounds) {
  ExpectCoverage(Quantity::kMedian, 0, {6, 25}, 500);
}

TEST(Coverage, HoldsForCorrelatedRounds) {
  ExpectCoverage(Quantity::kMedian, 0.6, {6, 12, 25}, 2000);
}

TEST(Coverage, HoldsForCorrelatedRoundsWithALongBudget) {
  ExpectCoverage(Quantity::kMedian, 0.6, {120}, 2000);
}

TEST(Coverage, HoldsForRatios) {
  ExpectCoverage(Quantity::kPairedRatio, 0.6, {6, 25}, 1000);
  ExpectCoverage(Quantity::kUnpairedRatio, 0.6, {6, 25}, 500);
}

TEST(Coverage, OfThePlainIntervalFallsShortInTheSameSimulation) {
  const Scenario scenario{Quantity::kMedian, {Shape::kShocks, 0.03, 0.3}, 25};
  EXPECT_LT(MeasureCoverage(scenario, 2000).plain, 0.93);
}

const stats::StoppingRule kRule{
    .precision = 0.02, .budget = Seconds(5), .min_rounds = 6, .max_rounds = 40};

stats::StopDecision Decide(const std::vector<stats::Evidence>& group,
                           const stats::StoppingRule& rule = kRule) {
  return stats::DecideStop(rule, group);
}

// Rounds that alternate between 1 - spread and 1 + spread.
stats::Evidence Alternating(size_t rounds, double spread, double spent_s) {
  stats::Evidence evidence{.spent = Seconds(spent_s)};
  for (size_t i = 0; i < rounds; ++i) {
    evidence.rounds.push_back(i % 2 == 0 ? 1 - spread : 1 + spread);
  }
  return evidence;
}

TEST(StoppingRule, MinRoundsOutranksPrecisionAndBudget) {
  EXPECT_EQ(Decide({stats::Evidence{}}), stats::StopDecision::kContinue);
  EXPECT_EQ(Decide({Alternating(5, 0, 99)}), stats::StopDecision::kContinue);
  EXPECT_EQ(Decide({Alternating(6, 0, 1)}), stats::StopDecision::kPrecise);
}

TEST(StoppingRule, NoisyRoundsGoOnToTheBudgetOrMaxRounds) {
  EXPECT_EQ(Decide({Alternating(20, 0.1, 4)}), stats::StopDecision::kContinue);
  EXPECT_EQ(Decide({Alternating(20, 0.1, 5)}),
            stats::StopDecision::kBudgetSpent);
  EXPECT_EQ(Decide({Alternating(40, 0.1, 4)}),
            stats::StopDecision::kRoundLimit);
}

TEST(StoppingRule, NeedsAMarginOnlyToStopEarly) {
  EXPECT_EQ(Decide({Alternating(10, 0.015, 1)}),
            stats::StopDecision::kContinue);
  EXPECT_EQ(Decide({Alternating(10, 0.015, 5)}), stats::StopDecision::kPrecise);
  EXPECT_EQ(Decide({Alternating(39, 0.013, 1)}), stats::StopDecision::kPrecise);
}

TEST(StoppingRule, IsNeverPreciseWithoutAnInterval) {
  stats::StoppingRule rule = kRule;
  rule.min_rounds = 1;
  EXPECT_EQ(Decide({Alternating(3, 0, 1)}, rule),
            stats::StopDecision::kContinue);
  EXPECT_EQ(Decide({Alternating(3, 0, 5)}, rule),
            stats::StopDecision::kBudgetSpent);
}

TEST(StoppingRule, AGroupStopsOnItsRatiosOrOnAnyBudget) {
  const stats::Evidence noisy = Alternating(10, 0.2, 1);
  EXPECT_EQ(Decide({noisy, noisy}), stats::StopDecision::kPrecise);
  EXPECT_EQ(Decide({noisy, noisy, Alternating(10, 0, 1)}),
            stats::StopDecision::kContinue);
  EXPECT_EQ(Decide({noisy, Alternating(10, 0, 5)}),
            stats::StopDecision::kBudgetSpent);
}

TEST(Drift, GivesTheChangeFromTheFirstThirdToTheLast) {
  const Values rising = {100, 101, 102, 104, 106, 108, 110, 111.1, 112};
  EXPECT_NEAR(stats::DetectDrift(rising, 0.02).value(), 0.1, 1e-9);
  const Values falling(rising.rbegin(), rising.rend());
  EXPECT_NEAR(stats::DetectDrift(falling, 0.02).value(), 1 / 1.1 - 1, 1e-9);
  EXPECT_FALSE(stats::DetectDrift(rising, 0.15));
  EXPECT_FALSE(stats::DetectDrift(Values(30, 1.0), 0));
  EXPECT_FALSE(stats::DetectDrift(Values{1, 2, 3}, 0));
}

TEST(Drift, IsFoundInNoiseWithFewFalseAlarms) {
  for (const Shape shape : kShapes) {
    for (const size_t rounds : {10, 25, 100}) {
      EXPECT_LT(DriftRate({shape, 0.05, 0.3}, rounds, 0, 1000), 0.03);
    }
  }
  EXPECT_GT(DriftRate({Shape::kLogNormal, 0.03, 0.3}, 25, 0.15, 1000), 0.9);
}

TEST(Warmup, HandlesAHandfulOfSamples) {
  EXPECT_EQ(stats::CountWarmupSamples(Values{}), 0);
  EXPECT_EQ(stats::CountWarmupSamples(Values{9}), 0);
  EXPECT_EQ(stats::CountWarmupSamples(Values{9, 1}), 1);
  EXPECT_EQ(stats::CountWarmupSamples(Values{1.1, 1}), 0);
  EXPECT_EQ(stats::CountWarmupSamples(Values{1, 9, 1}), 0);
  EXPECT_EQ(stats::CountWarmupSamples(Values{9, 1, 1.01, 0.99, 1}), 1);
  EXPECT_EQ(stats::CountWarmupSamples(Values{9, 5, 3, 1, 1}), 2);
  EXPECT_EQ(stats::CountWarmupSamples(Values{1.03, 1.02, 1, 1, 1}), 0);
}

TEST(Warmup, FindsTheEndOfASlowStart) {
  for (const Shape shape : kShapes) {
    Timings timings({shape, 0.01, 0.3}, /*seed=*/2);
    for (const size_t slow : {3, 40, 900}) {
      Values samples = timings.Series(2000);
      for (size_t i = 0; i < slow; ++i) samples[i] *= 1.3;
      const size_t found = stats::CountWarmupSamples(samples);
      EXPECT_GE(found, slow);
      EXPECT_LE(found, slow + 10);
    }
  }
}

TEST(Warmup, FollowsADecayUntilItIsLostInTheNoise) {
  Values samples = Timings({Shape::kLogNormal, 0.01, 0}, 3).Series(1000);
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i] *= 1 + std::exp(i / -20.0);
  }
  // The excess is 5% at sample 60 and 0.7% at sample 100.
  EXPECT_NEAR(stats::CountWarmupSamples(samples), 80, 20);
}

TEST(Warmup, TakesNextToNothingFromSteadyOrSpikySamples) {
  constexpr int kTrials = 100;
  for (const Shape shape : kShapes) {
    Timings timings({shape, 0.03, 0.3}, /*seed=*/4);
    for (const size_t length : {5, 50, 2000}) {
      double taken = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        taken += stats::CountWarmupSamples(timings.Series(length));
      }
      // A slow second mode is the hardest: it can open a round by chance.
      EXPECT_LT(taken / kTrials, shape == Shape::kTwoModes ? 4 : 1) << length;
    }
  }
  Values samples(100, 1.0);
  samples[30] = 1000;
  EXPECT_EQ(stats::CountWarmupSamples(samples), 0);
}

}  // namespace
}  // namespace boardbench

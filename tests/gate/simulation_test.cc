#include <random>
#include <vector>

#include "common/stats/change_points.h"
#include "tests/gate/trials.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

constexpr int kMostFalseAlarms = kTrials * 5 / 100;
constexpr int kFewestFound = kTrials * 90 / 100;

Recording Noise() {
  return ReadRecording(os::Path(BOARDBENCH_SOURCE_DIR) /
                       "tests/gate/noise.csv");
}

TEST(SimulationTest, TheFitByDifferencesIsAsNoisyAsTheRecording) {
  const Likeness recorded = LikenessOf(Noise());
  const Likeness simulated = LikenessOf(Imitate(FitDifferences(Noise())));
  EXPECT_NEAR(simulated.twins / recorded.twins, 1, 0.1);
  EXPECT_NEAR(simulated.rounds / recorded.rounds, 1, 0.1);
  EXPECT_NEAR(simulated.runs / recorded.runs, 1, 0.1);
}

TEST(SimulationTest, PairsRarelyRaiseAFalseAlarmAndFindTenPercent) {
  for (const auto fit : {FitCorrelations, FitDifferences}) {
    const NoiseModel model = fit(Noise());
    EXPECT_LE(RunTrials(model, {.paired = true}).false_alarms,
              kMostFalseAlarms);
    EXPECT_GE(RunTrials(model, {.paired = true, .work = 1.1}).slower,
              kFewestFound);
  }
}

TEST(SimulationTest, RunsRarelyRaiseAFalseAlarm) {
  for (const auto fit : {FitCorrelations, FitDifferences}) {
    const NoiseModel model = fit(Noise());
    EXPECT_LE(RunTrials(model, {}).false_alarms, kMostFalseAlarms);
    EXPECT_LE(RunTrials(model, {.history = 10}).false_alarms, kMostFalseAlarms);
  }
}

TEST(SimulationTest, RunsRarelyRaiseOneEvenIfTheReferenceKernelIsBlind) {
  const NoiseModel model = FitDifferences(Noise());
  EXPECT_LE(RunTrials(model, {.cases = 10, .blind = true}).false_alarms,
            kMostFalseAlarms);
  EXPECT_LE(RunTrials(model, {.history = 10, .blind = true}).false_alarms,
            kMostFalseAlarms);
}

// The fit by differences needs a longer history: see
// docs/methods/regressions.md.
TEST(SimulationTest, RunsFindTwentyFivePercentInTheMilderFit) {
  const NoiseModel model = FitCorrelations(Noise());
  EXPECT_GE(RunTrials(model, {.work = 1.25}).slower, kFewestFound);
  EXPECT_GE(RunTrials(model, {.work = 1.25, .history = 10}).slower,
            kFewestFound);
}

TEST(ChangePointTest, RarelySeesAStepInNoiseAndFindsOneOfFiveDeviations) {
  constexpr size_t kRuns = 30;
  constexpr size_t kStep = 20;
  int false_alarms = 0;
  int found = 0;
  for (int seed = 1; seed <= kTrials; ++seed) {
    std::mt19937_64 random(seed);
    std::lognormal_distribution<double> noise(0, 0.03);
    std::vector<stats::Estimate> runs(kRuns);
    for (stats::Estimate& run : runs) run.value = noise(random);
    false_alarms += !stats::FindChangePoints(runs).empty();
    for (size_t i = kStep; i < kRuns; ++i) runs[i].value *= 1.16;
    found += stats::FindChangePoints(runs) == std::vector{kStep};
  }
  EXPECT_LE(false_alarms, kMostFalseAlarms);
  EXPECT_GE(found, kFewestFound);
}

}  // namespace
}  // namespace boardbench

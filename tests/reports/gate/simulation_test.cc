#include <random>
#include <vector>

#include "common/stats/change_points.h"
#include "tests/reports/gate/trials.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

constexpr int kTrials = 1000;
constexpr int kMostFalseAlarms = kTrials * 5 / 100;
constexpr int kFewestFound = kTrials * 90 / 100;

Recording HeldOut() {
  return ReadRecording(os::Path(BOARDBENCH_SOURCE_DIR) /
                       "tests/reports/gate/noise/held_out.csv");
}

Tally Replay(const Trial& trial) { return RunTrials(HeldOut(), trial, 200); }

TEST(ReplayTest, PairsOfUnchangedCodePass) {
  const Tally quiet = Replay({.paired = true, .beside_neighbour = false});
  EXPECT_LE(quiet.false_alarms, 0.05);
  EXPECT_LE(quiet.undecided, 0.1);
}

TEST(ReplayTest, PairsFindTenPercent) {
  const Tally tally = Replay({.paired = true, .work = 1.1});
  EXPECT_GE(tally.failed, 0.9);
  EXPECT_LE(tally.passed, 0.01);
}

TEST(ReplayTest, PairsFindThirtyPercentQuicklyBesideANeighbour) {
  const Tally tally = Replay({.paired = true,
                              .work = 1.3,
                              .beside_neighbour = true,
                              .kind = "script"});
  EXPECT_GE(tally.failed, 0.99);
  EXPECT_LE(tally.median_time, Seconds(15));
}

TEST(ReplayTest, RunsRarelyRaiseAFalseAlarmOrPassASlowdown) {
  EXPECT_LE(Replay({}).false_alarms, 0.05);
  const Tally slower = Replay({.work = 1.25});
  EXPECT_LE(slower.passed, 0.01);
  EXPECT_GT(slower.failed, slower.undecided);
}

TEST(ReplayTest, ABaselineWithoutComparableKernelTimesStillGates) {
  for (const Baseline old : {Baseline::kFirstRelease, Baseline::kNoKernel}) {
    EXPECT_LE(Replay({.baseline = old}).false_alarms, 0.05);
    EXPECT_LE(Replay({.work = 1.25, .baseline = old}).passed, 0.01);
    EXPECT_GE(Replay({.work = 2, .baseline = old}).failed, 0.9);
  }
}

TEST(ReplayTest, TwinsAreRarelyToldApart) {
  EXPECT_LE(TwinsToldApart(HeldOut(), 200), 0.05);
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

// Dropped frames, streams and tails, as reports give them.
#include <gmock/gmock.h>

#include <cmath>
#include <iostream>
#include <random>

#include "reports/analysis/gate/history.h"
#include "reports/analysis/gate/matching.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/observation.h"
#include "reports/analysis/measure/tail.h"
#include "reports/render/text/terminal.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/tables.h"
#include "tests/reports/cameras.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using LoadTest = CamerasTest;

TEST_F(LoadTest, AResultThatDropsFramesSaysSoEverywhereAndIsNotRanked) {
  Model("net", 0.04);
  // Its median is the lower, as when it stalls now and then.
  Stream(AddOk(Board("stalls"), "net", Around(0.01)), 50, 0.06F);
  Stream(AddOk(Board("steady"), "net", Around(0.02)), 0, 0.02F);
  const model::Report& report = Summarize();
  EXPECT_THAT(report.cases[0].ranking, ElementsAre(1));
  EXPECT_DOUBLE_EQ(report.MeasurementAt(0).load.rate.value, 18.75);
  EXPECT_EQ(advice::OpeningOf(report).answer,
            "At 25.0 frames a second in net, steady keeps up, but stalls (25%) "
            "drops frames.");
  for (const char* format : {"text", "md", "html"})
    EXPECT_THAT(Rendered(format), HasSubstr("drops 25% of frames")) << format;
  for (const char* format : {"csv", "json"})
    EXPECT_THAT(Rendered(format), HasSubstr("it drops 25% of its frames"));
  EXPECT_THAT(Rendered("junit"), HasSubstr("Dropped frames"));
}

TEST_F(LoadTest, DropsInOneRoundAndOneStreamAreNotHiddenByTheOthers) {
  Model("net", 0.04);
  const Rounds rounds = AddOk(Board("a"), "net", Around(0.01));
  Stream(rounds, 0, 0.01F);
  Stream(rounds, 0, 0.03F);
  rounds[2]->mutable_streams(1)->set_dropped(28);
  const model::Measurement& measured = Summarize().MeasurementAt(0);
  EXPECT_DOUBLE_EQ(measured.load.arrivals->worst_dropped.value, 0.02);
  EXPECT_DOUBLE_EQ(measured.metrics.front().value, 0.01);
  EXPECT_TRUE(measured.load.drops_frames());
  EXPECT_FLOAT_EQ(measure::PercentileOf(measured, 99)->count(), 0.03F);
}

TEST_F(LoadTest, AStoredRoundWithoutStreamsStillTellsOfItsDrops) {
  Model("net", 0.033);
  for (v1::Round* round : AddOk(Board("a"), "net", Around(0.04))) {
    round->mutable_samples_s()->Resize(11, 0.04);
    (*round->mutable_metrics())["period_s"] = 0.0661;
    (*round->mutable_details())["paced"] = "every 33 ms";
  }
  EXPECT_DOUBLE_EQ(Summarize().MeasurementAt(0).load.arrivals->dropped, 0.5);
  EXPECT_TRUE(report_.cases[0].ranking.empty());
}

TEST_F(LoadTest, SearchesAreRankedByTheirStreamsAndNotByTheirTimes) {
  Model("net", 0.04);
  Search(AddOk(Board("few"), "net", Around(0.01)), 2);
  Search(AddOk(Board("many"), "net", Around(0.03)), 9);
  EXPECT_TRUE(Summarize().cases[0].ranking.empty());
  EXPECT_EQ(advice::OpeningOf(report_).answer,
            "many keeps up with 9 streams of net, and few with 2.");
}

TEST_F(LoadTest, ACorrectedSearchIsMeasuredAtItsLastNumber) {
  Model("net", 0.04);
  const Rounds rounds =
      AddOk(Board("a"), "net", {0.03, 0.03, 0.03, 0.02, 0.02});
  Search({rounds.begin(), rounds.begin() + 3}, 3);
  Search({rounds.begin() + 3, rounds.end()}, 2);
  for (v1::Round* round : rounds) {
    round->set_peak_memory_bytes(uint64_t{100} * round->streams_size());
    (*round->mutable_metrics())["inferences_per_s"] =
        25 * round->streams_size();
  }
  const model::Measurement& measured = Summarize().MeasurementAt(0);
  EXPECT_EQ(measured.load.max_streams, 2);
  EXPECT_EQ(measured.time.value, 0.02);
  EXPECT_EQ(measured.load.busy_rate.value, 50);
  EXPECT_EQ(measured.peak_memory_bytes, 200);
  EXPECT_EQ(measured.load.memory_bytes->interval->high, 200);
  EXPECT_EQ(measure::Throughput(measured), 50);
  EXPECT_THAT(measure::TraceOf(report_.CaseAt(0), report_.results[0]).time_s,
              ElementsAre(0.02, 0.02));
}

TEST_F(LoadTest, HistoryTellsWhenASearchEndedElsewhere) {
  Model("net", 0.04);
  model::Series series;
  for (const int most : {8, 4}) {
    v1::DeviceRecord board;
    Search(AddOk(board, "net", Around(0.02)), most);
    series.observations.push_back(
        measure::Observe(run_.plan(), board)[0].observation);
  }
  const std::string text =
      text::HistoryText({gate::TraceHistory(series)}, false);
  EXPECT_THAT(text, HasSubstr("20.0 ms at 4 streams"));
  EXPECT_THAT(text, HasSubstr("streams that keep up 8 → 4"));
}

TEST_F(LoadTest, ALongTableSaysWhatItLeavesOut) {
  Model("net", 0.04);
  for (int i = 0; i < 302; ++i)
    Stream(AddOk(Board(std::to_string(i)), "net", {0.01}), 0, 0.01F);
  EXPECT_EQ(wording::LoadTable(Summarize()).rows.size(), 300);
  EXPECT_THAT(Rendered("html"), HasSubstr("results.json has 2 more rows."));
}

TEST_F(LoadTest, AGateDoesNotPassAVariantThatHidesBehindFewerStreams) {
  Model("old", 0.04).set_group("pair");
  Model("new", 0.04).set_group("pair");
  run_.mutable_plan()->mutable_job()->mutable_cases(1)->set_against_case_id(
      "old");
  v1::DeviceRecord& board = Board("a");
  Search(AddOk(board, "old", Around(0.02)), 8);
  Search(AddOk(board, "new", Around(0.02)), 4);
  const model::Changes changes =
      gate::CompareVariants(Summarize(), {.fail_above = 0.05});
  EXPECT_THAT(text::ChangesText(changes, false), HasSubstr("served 8 streams"));
}

TEST_F(LoadTest, SamplingForAP99IsNoRegressionOfAShortOperation) {
  const auto outcome = [](double time_s) {
    std::vector<gate::ObservedRun> runs;
    for (const bool for_tail : {false, true}) {
      v1::RunRecord run = EmptyRun();
      v1::Settings& settings = *AddCase(run, "sum").mutable_settings();
      if (for_tail) settings.set_needed_p99_s(1);
      AddOk(AddDevice(run, "a"), "sum", Around(time_s * (for_tail ? 1.3 : 1)));
      runs.push_back(
          {run.plan(), {{"a", measure::Observe(run.plan(), run.devices(0))}}});
    }
    const auto no_past = [](const model::SeriesKey&) {
      return std::vector<model::Observation>();
    };
    return gate::CompareRuns(runs[0], runs[1], no_past, {.fail_above = 0.05})
        .outcome;
  };
  EXPECT_EQ(outcome(20e-6), model::GateOutcome::kUndecided);
  EXPECT_EQ(outcome(20e-3), model::GateOutcome::kRegressed);
}

TEST_F(LoadTest, StreamsShareTheEnergyOfTheirTime) {
  Model("net");
  const Rounds rounds = AddOk(Board("a"), "net", Around(0.04));
  for (int i = 0; i < 4; ++i) Stream(rounds, 0, 0.04F);
  for (v1::Round* round : rounds)
    (*round->mutable_metrics())["period_s"] = 0.01;
  Draw(rounds, 8, "board");
  EXPECT_NEAR(Summarize().MeasurementAt(0).board.energy->joules.value, 0.08,
              1e-9);
}

TEST_F(LoadTest, ASlowdownIsPairedByRound) {
  Model("net");
  for (v1::Round* round : AddOk(Board("a"), "net", {1, 2, 3, 4, 5, 6, 7}))
    round->set_alone_s(round->samples_s(0) / 1.5);
  EXPECT_THAT(advice::OpeningOf(Summarize()).answer,
              HasSubstr("1.50× its time alone (95% interval 1.50 – 1.50)"));
}

TEST(TailTest, OneSlowRoundAndOneSpikeDoNotStretchAP99WithoutBound) {
  measure::TimesByRound rounds(12, std::vector<double>(1000, 1));
  for (int i = 0; i < 200; ++i) rounds[0][i] = 2 + i / 200.0;
  rounds[1][0] = 50;
  EXPECT_LT(measure::EstimateP99(rounds)->interval->high, 4);
}

// Each of six rounds has its own level, and 184 log-normal times about it.
TEST(TailTest, TheIntervalOfAP99HoldsItWhenRoundsDiffer) {
  constexpr int kTrials = 1000;
  constexpr double kSpread = 0.2;
  std::mt19937_64 lot(2);
  std::normal_distribution<double> normal;
  for (const double between_rounds : {0.0, 0.03, 0.1}) {
    const double truth =
        std::exp(2.326348 * std::hypot(kSpread, between_rounds));
    int held = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      measure::TimesByRound rounds(6, std::vector<double>(184));
      for (std::vector<double>& round : rounds) {
        const double level = between_rounds * normal(lot);
        for (double& time : round)
          time = std::exp(level + kSpread * normal(lot));
      }
      held += measure::EstimateP99(rounds)->interval->Contains(truth);
    }
    std::cout << between_rounds << ": " << held << " of " << kTrials << "\n";
    EXPECT_GE(held, 0.93 * kTrials) << between_rounds;
  }
}

}  // namespace
}  // namespace boardbench

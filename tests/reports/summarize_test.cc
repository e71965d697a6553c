#include "reports/analysis/summarize.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

// A run of the one case "a".
class SummarizeTest : public ::testing::Test {
 protected:
  v1::DeviceRecord& Device(const std::string& name) {
    return AddDevice(run_, name);
  }

  // Each as "kind device detail".
  std::vector<std::string> Warnings() const {
    std::vector<std::string> texts;
    const model::Report report = analysis::Summarize(run_);
    for (const model::Warning& warning : report.warnings) {
      const std::string detail = wording::WarningDetail(report, warning);
      texts.push_back(wording::TextOf(warning.kind).name +
                      (" " + report.devices[warning.device].name) +
                      (detail.empty() ? "" : " " + detail));
    }
    return texts;
  }

  v1::RunRecord run_ = EmptyRun();
  v1::Case& case_ = AddCase(run_, "a");
};

TEST_F(SummarizeTest, TheEstimateIsTheMedianOfTheRoundsMedians) {
  const auto rounds = AddOk(Device("x"), "a", {1, 2, 30});
  for (const double sample : {1, 1, 1, 1}) rounds[0]->add_samples_s(sample);
  for (const double sample : {4, 900}) rounds[1]->add_samples_s(sample);
  rounds[1]->add_warmup_s(5000);
  const model::Result result = analysis::Summarize(run_).results.at(0);
  EXPECT_EQ(result.status, v1::CASE_OK);
  EXPECT_EQ(wording::ReasonText(result.reason), "");
  EXPECT_THAT(result.round_medians, ElementsAre(1, 4, 30));
  EXPECT_EQ(result.measurement->time.value, 4);
}

TEST_F(SummarizeTest, FiguresAreMediansOverTheRounds) {
  (*case_.mutable_work()->mutable_rates())["gflops"] = 10;
  double value = 1;
  for (v1::Round* round : AddOk(Device("x"), "a", {2, 2, 2})) {
    (*round->mutable_phases_s())["first"] = value;
    (*round->mutable_phases_s())["start"] = 10 * value;
    (*round->mutable_metrics())["w10"] = value;
    (*round->mutable_metrics())["w2"] = -value;
    (*round->mutable_metrics())["diverged"] = NAN;
    (*round->mutable_details())["isa"] = value == 1 ? "sse2" : "avx2";
    round->set_inputs_s(100 * value);
    round->set_peak_memory_bytes(1000 * value);
    round->set_batch(value);
    value *= 3;
  }
  const model::Measurement measured =
      *analysis::Summarize(run_).results[0].measurement;
  EXPECT_THAT(measured.phases, ElementsAre(FieldsAre("start", Seconds(30)),
                                           FieldsAre("first", Seconds(3))));
  EXPECT_EQ(measured.cold, Seconds(33));
  EXPECT_EQ(measured.inputs, Seconds(300));
  EXPECT_EQ(measured.peak_memory_bytes, 3000);
  EXPECT_EQ(measured.batch, 3);
  EXPECT_THAT(measured.metrics,
              ElementsAre(FieldsAre("gflops", 5, true, "", ""),
                          FieldsAre("w2", -3, false, "", ""),
                          FieldsAre("w10", 3, false, "", "")));
  EXPECT_THAT(measured.details, ElementsAre(Pair("isa", "avx2, sse2")));
}

TEST_F(SummarizeTest, AnUnfinishedCaseTakesTheJobsEndThenTheCoordinatorsWord) {
  v1::DeviceRecord& ended = Device("ended");
  v1::JobFinished& end = *ended.add_events()->mutable_job_finished();
  end.set_unfinished_status(v1::CASE_TIMEOUT);
  end.set_reason("out of time");
  GiveUp(ended, "link lost");
  GiveUp(Device("lost"), "link lost");
  Device("silent");
  v1::DeviceRecord& done = Device("done");
  AddOk(done, "a", {1});
  GiveUp(done, "link lost");

  EXPECT_EQ(analysis::Summarize(run_).results[2].status, v1::CASE_QUEUED);
  run_.mutable_devices(2)->add_events()->mutable_job_started();
  EXPECT_EQ(analysis::Summarize(run_).results[2].status, v1::CASE_RUNNING);

  run_.set_finished_unix_s(1);
  std::vector<std::pair<v1::CaseStatus, std::string>> ends;
  for (const model::Result& result : analysis::Summarize(run_).results) {
    ends.emplace_back(result.status, wording::ReasonText(result.reason));
  }
  EXPECT_THAT(ends,
              ElementsAre(Pair(v1::CASE_TIMEOUT, "out of time"),
                          Pair(v1::CASE_UNREACHABLE, "link lost"),
                          Pair(v1::CASE_CANCELLED, "the run did not finish"),
                          Pair(v1::CASE_OK, "")));
}

TEST_F(SummarizeTest, OnlyOkResultsAreRankedHoweverFastTheOthersWere) {
  AddOk(Device("ok"), "a", Around(9));
  for (const auto status :
       {v1::CASE_CANCELLED, v1::CASE_UNREACHABLE, v1::CASE_FAILED,
        v1::CASE_TIMEOUT, v1::CASE_WRONG}) {
    v1::DeviceRecord& device = Device(v1::CaseStatus_Name(status));
    AddRounds(device, "a", Around(1));
    Finish(device, "a", status, "why");
  }
  const model::Report report = analysis::Summarize(run_);
  EXPECT_THAT(report.cases[0].ranking, ElementsAre(0));
  std::vector<std::pair<size_t, bool>> rounds_and_estimate;
  for (const model::Result& result : report.results) {
    EXPECT_FALSE(result.against_fastest);
    rounds_and_estimate.emplace_back(result.rounds.size(),
                                     result.measurement.has_value());
  }
  EXPECT_THAT(rounds_and_estimate,
              ElementsAre(Pair(7, true), Pair(7, true), Pair(7, true),
                          Pair(7, false), Pair(7, false), Pair(0, false)));
}

TEST_F(SummarizeTest, NonsenseFromAnAgentFailsTheCaseWithAReason) {
  AddOk(Device("no times"), "a", {NAN, INFINITY, 0, -1});
  AddOk(Device("unknown case"), "b", Around(1));
  run_.mutable_devices(1)->add_events()->mutable_job_finished();
  Finish(Device("unknown status"), "a", static_cast<v1::CaseStatus>(99));
  const model::Report report = analysis::Summarize(run_);
  ASSERT_EQ(report.results.size(), 3);
  for (const model::Result& result : report.results) {
    EXPECT_EQ(result.status, v1::CASE_FAILED) << result.device;
    EXPECT_NE(wording::ReasonText(result.reason), "");
    EXPECT_THAT(result.rounds, IsEmpty());
  }
}

TEST_F(SummarizeTest, DevicesAreComparedWithTheFastest) {
  AddOk(Device("slow"), "a", Around(3));
  AddOk(Device("fast"), "a", Around(1));
  model::Report report = analysis::Summarize(run_);
  EXPECT_THAT(report.cases[0].ranking, ElementsAre(1, 0));
  EXPECT_FALSE(report.results[1].against_fastest);
  const model::Comparison slow = *report.results[0].against_fastest;
  EXPECT_EQ(slow.baseline, 1);
  EXPECT_EQ(slow.ratio.value, 3);
  EXPECT_EQ(slow.verdict, model::Verdict::kSlower);
  EXPECT_EQ(compare::OutcomeOf(report, report.cases[0]), model::Outcome::kWon);

  AddOk(Device("close"), "a", Around(1.005));
  report = analysis::Summarize(run_);
  EXPECT_EQ(report.results[2].against_fastest->verdict, model::Verdict::kTie);
  EXPECT_EQ(compare::OutcomeOf(report, report.cases[0]), model::Outcome::kTied);

  AddOk(Device("brief"), "a", {50, 50});
  report = analysis::Summarize(run_);
  EXPECT_EQ(report.results[3].against_fastest->verdict,
            model::Verdict::kInconclusive);
  EXPECT_EQ(compare::OutcomeOf(report, report.cases[0]),
            model::Outcome::kInconclusive);
}

TEST_F(SummarizeTest, AGroupIsPairedByBlockNumberWithItsFirstCase) {
  case_.set_group("g");
  AddCase(run_, "b", "g").set_workload(case_.workload());
  AddCase(run_, "alone");
  v1::DeviceRecord& device = Device("x");
  AddOk(device, "a", {99, 2, 8, 4, 20, 6, 12});
  for (v1::Round* round : AddOk(device, "b", {1, 4, 2, 10, 3, 6})) {
    round->set_block(round->block() + 1);
  }
  AddOk(device, "alone", Around(1));
  v1::DeviceRecord& no_baseline = Device("y");
  Finish(no_baseline, "a", v1::CASE_UNSUPPORTED);
  AddOk(no_baseline, "b", Around(1));

  const model::Report report = analysis::Summarize(run_);
  const model::Comparison paired = report.results[1].against_group.value();
  EXPECT_EQ(paired.baseline, 0);
  EXPECT_EQ(paired.ratio.interval->low, 0.5);
  EXPECT_EQ(paired.ratio.interval->high, 0.5);
  EXPECT_EQ(paired.verdict, model::Verdict::kFaster);
  for (const size_t other : {0, 2, 3, 4}) {
    EXPECT_FALSE(report.results[other].against_group) << other;
  }
}

TEST_F(SummarizeTest, OtherInputsMeanNoRatio) {
  for (v1::Round* round : AddOk(Device("odd"), "a", Around(1))) {
    round->set_input_digest("other");
  }
  AddOk(Device("x"), "a", Around(2));
  AddOk(Device("y"), "a", Around(4));
  AddOk(Device("shaky"), "a", Around(1))[3]->set_input_digest("other");
  const model::Report report = analysis::Summarize(run_);
  EXPECT_THAT(report.cases[0].ranking, ElementsAre(1, 2));
  EXPECT_FALSE(report.results[0].against_fastest);
  EXPECT_FALSE(report.results[3].against_fastest);
  EXPECT_THAT(Warnings(),
              ElementsAre("inputs_vary shaky", "inputs_differ odd unlike x"));
}

TEST_F(SummarizeTest, WorkThatAMadeUpInputChoseIsNotRanked) {
  for (const char* device : {"x", "y"}) {
    for (v1::Round* round : AddOk(Device(device), "a", Around(1)))
      (*round->mutable_caveats())["made_up_input"] = "n was made up";
  }
  const model::Report report = analysis::Summarize(run_);
  EXPECT_TRUE(report.cases[0].ranking.empty());
  EXPECT_THAT(Warnings(), ElementsAre("made_up_input x n was made up",
                                      "made_up_input y n was made up"));
}

TEST_F(SummarizeTest, WarnsOfEachDoubtAndOfNothingElse) {
  v1::DeviceRecord& sound = Device("sound");
  sound.add_events()->mutable_job_started();
  AddOk(sound, "a", Around(1));
  AddOk(Device("brief"), "a", {1, 1, 1, 1, 1});
  const std::vector<double> noisy = {0.9, 1.1, 0.9, 1.1, 0.9, 1.1,
                                     0.9, 1.1, 0.9, 1.1, 0.9, 1.1};
  AddOk(Device("noisy"), "a", noisy);
  v1::DeviceRecord& paired = Device("precise in its ratio");
  AddRounds(paired, "a", noisy);
  Finish(paired, "a", v1::CASE_OK).set_stop_reason(v1::STOP_PRECISION);
  v1::DeviceRecord& hot = Device("hot");
  AddRounds(hot, "a", {10, 10, 10, 10.5, 10.5, 10.5, 11, 11, 11});
  Finish(hot, "a", v1::CASE_OK).set_stop_reason(v1::STOP_PRECISION);
  AddOk(Device("unchecked"), "a", Around(1))[2]->set_verified(false);
  v1::DeviceRecord& restarted = Device("restarted");
  restarted.add_events()->mutable_job_started();
  restarted.add_events()->mutable_job_started();

  EXPECT_THAT(
      Warnings(),
      ElementsAre("unverified unchecked", "agent_restarted restarted 1 restart",
                  "drift hot time rose 10%", "no_interval brief",
                  "imprecise noisy ±10%"));
}

}  // namespace
}  // namespace boardbench

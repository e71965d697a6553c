#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/summarize.h"
#include "reports/wording/board_text.h"
#include "reports/wording/fleet_text.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

class FleetSummaryTest : public ::testing::Test {
 protected:
  // Times are of the cases "c0", "c1"... and 0 is a failure.
  v1::DeviceRecord& Device(const std::string& name,
                           const std::vector<double>& times) {
    v1::DeviceRecord& device = AddDevice(run_, name);
    device.add_events()->mutable_job_started()->mutable_facts()->set_board(
        name.substr(0, name.find('-')));
    for (int i = 0; i < static_cast<int>(times.size()); ++i) {
      const std::string id = absl::StrCat("c", i);
      if (i == run_.plan().job().cases_size()) AddCase(run_, id);
      if (times[i] > 0) {
        AddOk(device, id, Around(times[i]));
      } else {
        Finish(device, id, v1::CASE_FAILED, "broke");
      }
    }
    return device;
  }

  static v1::DeviceFacts& FactsOf(v1::DeviceRecord& device) {
    return *device.mutable_events(0)->mutable_job_started()->mutable_facts();
  }

  template <typename Edit>
  static void EditRounds(v1::DeviceRecord& device, const std::string& id,
                         Edit edit) {
    for (v1::Event& event : *device.mutable_events()) {
      if (event.round().case_id() == id) edit(*event.mutable_round());
    }
  }

  const model::FleetSummary& Fleet(const std::string& baseline = "") {
    report_ = analysis::Summarize(run_, {.baseline = baseline});
    return report_.fleet;
  }

  v1::RunRecord run_ = EmptyRun();
  model::Report report_;
};

TEST_F(FleetSummaryTest, TheScoreIsAGeometricMeanWhateverTheBaseline) {
  Device("a", {1, 1});
  Device("b", {8, 0.5});
  const model::Score by_default = *Fleet().score;
  EXPECT_EQ(by_default.reference, 0);
  EXPECT_NEAR(by_default.ranked[1].speed.value, 0.5, 1e-12);

  const model::FleetSummary& fleet = Fleet("b");
  EXPECT_EQ(fleet.score->reference, 1);
  EXPECT_NEAR(fleet.score->ranked[0].speed.value, 2, 1e-12);
  EXPECT_EQ(fleet.score->ranked[0].verdict, model::Verdict::kFaster);
  EXPECT_DOUBLE_EQ(fleet.against_baseline[0]->ratio.value, 0.125);
  EXPECT_FALSE(fleet.against_baseline[2]);
  EXPECT_THAT(wording::AnswerSentences(report_),
              ElementsAre("a, b are each fastest in 1 of 2 cases.",
                          StartsWith("a wins c0: 8.00× faster than b"),
                          StartsWith("b wins c1: 2.00× faster than a"),
                          "a is fastest over 2 cases: 2.00× faster than b (95% "
                          "interval 1.87 – 2.13)."));
}

TEST_F(FleetSummaryTest, OnlyVerifiedCasesThatAllRankedDevicesRanAreScored) {
  Device("a", {1, 1, 1, 1, 1});
  v1::DeviceRecord& b = Device("b", {2, 0, 100, 100, 2});
  EditRounds(b, "c2", [](v1::Round& round) { round.set_verified(false); });
  EditRounds(b, "c3", [](v1::Round& round) { round.set_input_digest("x"); });
  Device("broken", {0.001, 0, 0, 0, 0});
  GiveUp(AddDevice(run_, "down"), "refused");

  const model::Score& score = *Fleet("a").score;
  EXPECT_THAT(score.cases, ElementsAre(0, 4));
  ASSERT_EQ(score.ranked.size(), 2);
  EXPECT_NEAR(score.ranked[1].speed.value, 0.5, 1e-12);
  EXPECT_EQ(score.unranked.size(), 2);
  EXPECT_FALSE(report_.fleet.against_baseline[report_.IndexOf(1, 3)]);
  EXPECT_THAT(wording::ScoreScopeText(report_, score),
              HasSubstr("2 of 5 cases"));
  EXPECT_THAT(wording::AnswerSentences(report_),
              Contains(StartsWith(
                  "Not scored, as the output was not checked: a wins c2")));
}

TEST_F(FleetSummaryTest, DevicesThatCannotBeToldApartShareAPlace) {
  Device("a", {1});
  Device("b", {1.005});
  Device("c", {2});
  const model::Score& score = *Fleet().score;
  EXPECT_EQ(score.ranked[1].place, 1);
  EXPECT_EQ(score.ranked[1].verdict, model::Verdict::kTie);
  EXPECT_EQ(score.ranked[2].place, 3);
  EXPECT_THAT(
      wording::AnswerSentences(report_),
      ElementsAre(StartsWith("a and b tie for fastest in c0; a is 2.00×")));
}

TEST_F(FleetSummaryTest, WithoutIntervalsNobodyWins) {
  Device("a", {1});
  AddOk(AddDevice(run_, "b"), "c0", {5});
  Fleet();
  EXPECT_THAT(wording::AnswerSentences(report_),
              ElementsAre(HasSubstr("too few rounds")));
  EXPECT_FALSE(report_.fleet.score->ranked[1].place);
}

TEST_F(FleetSummaryTest, TheSlowerBoardMayBeTheBetterBuy) {
  Device("dear", {1}).set_price(400);
  Device("cheap", {2}).set_price(50);
  Device("unpriced", {3});
  const model::Score& score = *Fleet().score;
  EXPECT_NEAR(score.ranked[0].value->value, 0.25, 1e-12);
  EXPECT_EQ(score.ranked[1].value->value, 1);
  EXPECT_FALSE(score.ranked[2].value);
  EXPECT_THAT(
      wording::AnswerSentences(report_).back(),
      StartsWith(
          "cheap does the most work for the money: 4.00× as much as dear"));
  EXPECT_DOUBLE_EQ(
      compare::WorkPerPrice(report_, 1).at("operations_per_s_per_price"), 0.01);
  EXPECT_THAT(compare::WorkPerPrice(report_, 2), IsEmpty());
}

TEST(LuckTest, ASpellThatOneTwinShowsMayHaveLastedAnothersWholeRun) {
  const auto verdict = [](const std::vector<double>& third, double second_s) {
    v1::RunRecord run = EmptyRun();
    AddCase(run, "add");
    for (const std::vector<double>& rounds :
         {Around(1), Around(second_s), third}) {
      v1::DeviceRecord& device =
          AddDevice(run, std::to_string(run.devices_size()));
      device.add_events()->mutable_job_started()->mutable_facts()->set_board(
          "nano");
      AddOk(device, "add", rounds);
    }
    return analysis::Summarize(run).results[1].against_fastest->verdict;
  };
  const std::vector<double> spell = {1, 1, 1, 1.5, 1.5, 1.5, 1.5};
  const std::vector<double> spike = {1.01, 1.01, 1.01, 5, 1.01, 1.01, 1.01};
  EXPECT_EQ(verdict(spell, 1.5), model::Verdict::kTie);
  EXPECT_EQ(verdict(spell, 2), model::Verdict::kSlower);
  EXPECT_EQ(verdict(spike, 1.1), model::Verdict::kSlower);
  EXPECT_EQ(verdict(spike, 1.04), model::Verdict::kTie);
}

TEST(LuckTest, MoreBoardsNeedALargerLead) {
  const auto verdict = [](int boards) {
    v1::RunRecord run = EmptyRun();
    AddCase(run, "add");
    for (int i = 0; i < boards; ++i)
      AddOk(AddDevice(run, std::to_string(i)), "add",
            Around(i == 0 ? 1 : 1.08));
    return analysis::Summarize(run).results[1].against_fastest->verdict;
  };
  EXPECT_EQ(verdict(2), model::Verdict::kSlower);
  EXPECT_EQ(verdict(20), model::Verdict::kTie);
}

TEST_F(FleetSummaryTest, TheOddBoardComesWithTheFactsInWhichItDiffers) {
  for (const int i : {1, 2, 3, 4}) {
    const double time = i == 3 ? 2 : 1;
    v1::DeviceFacts& facts =
        FactsOf(Device(absl::StrCat("nano-", i), {time, time, 1}));
    facts.set_power_mode(i == 3 ? "5W" : "MAXN");
    facts.set_hostname(absl::StrCat("host", i));
    facts.set_memory_bytes((uint64_t{4} << 30) - i * 4096);
  }
  Device("pi", {9, 9, 9});
  ASSERT_EQ(Fleet().odd_boards.size(), 1);
  EXPECT_EQ(wording::OddBoardText(report_, report_.fleet.odd_boards[0]),
            "nano-3 is the odd one out among 4 nano boards: 2.00× slower than "
            "their median (95% interval "
            "1.83 – 2.18) in 2 of 3 cases. It differs in power mode (5W "
            "against MAXN).");
}

TEST_F(FleetSummaryTest, ABoardSetUpUnlikeTheOthersIsFlaggedEvenAtTheirSpeed) {
  for (const int i : {1, 2, 3}) {
    FactsOf(Device(absl::StrCat("nano-", i), {1}))
        .set_kernel(i == 1 ? "4.9" : "5.10");
  }
  ASSERT_EQ(Fleet().odd_boards.size(), 1);
  EXPECT_THAT(wording::OddBoardText(report_, report_.fleet.odd_boards[0]),
              HasSubstr("do not stand out. It differs in kernel (4.9 against"));
}

TEST_F(FleetSummaryTest, AnEdgeTpusLinkIsListedAndMakesABoardOdd) {
  for (const int i : {1, 2, 3}) {
    v1::EdgeTpu& tpu =
        *FactsOf(Device(absl::StrCat("pi-", i), {1})).add_edge_tpus();
    tpu.set_bus("usb");
    tpu.set_link(i == 1 ? "480 Mb/s" : "5000 Mb/s");
  }
  ASSERT_EQ(Fleet().odd_boards.size(), 1);
  EXPECT_THAT(
      wording::OddBoardText(report_, report_.fleet.odd_boards[0]),
      HasSubstr(
          "It differs in Edge TPU (usb 480 Mb/s against usb 5000 Mb/s)."));
  EXPECT_THAT(wording::FactTexts(*report_.devices[0].facts),
              ElementsAre("Edge TPU on usb at 480 Mb/s"));
}

TEST_F(FleetSummaryTest, NoBoardIsOddInAPairOrAnEvenSpread) {
  Device("nano-1", {1});
  Device("nano-2", {3});
  for (const int i : {0, 1, 2, 3, 4})
    Device(absl::StrCat("pi-", i), {1 + 0.1 * i});
  EXPECT_THAT(Fleet().odd_boards, IsEmpty());
}

}  // namespace
}  // namespace boardbench

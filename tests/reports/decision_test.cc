// Which board meets a need, and how that is told.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "reports/render/text/terminal.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/advice/term_text.h"
#include "tests/reports/made_up/made_up_run.h"
#include "tests/reports/needs.h"

namespace boardbench {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class DecisionTest : public NeedsTest {
 protected:
  advice::Opening Opening() const { return advice::OpeningOf(report_); }
};

TEST_F(DecisionTest, TheCheapestThatMeetsItIsRecommendedWithItsCosts) {
  Model("net");
  AddOk(Board("slow", 35), "net", Around(1 / 13.0));
  AddOk(Board("fast", 400), "net", Around(0.002));
  AddOk(Board("fair", 80.5), "net", Around(1 / 60.0));
  need_.set_fps(30);
  need_.set_quantity(500);
  need_.set_currency("EUR");
  EXPECT_EQ(Verdicts(), "fair yes, fast yes, slow no");
  EXPECT_EQ(Opening().answer,
            "Buy fair: at 80.50 EUR it is the cheapest of the 2 boards that "
            "meet the need.");
  EXPECT_THAT(Opening().grounds,
              ElementsAre(HasSubstr("2.00× the rate needed"),
                          StartsWith("500 boards cost 40,250 EUR")));
  EXPECT_THAT(Why(2), HasSubstr("is 57% short of 30 fps"));
  for (const char* format : {"text", "md", "html", "json"})
    EXPECT_THAT(Rendered(format), HasSubstr("Buy fair: at 80.50 EUR"))
        << format;

  need_.set_fps(1000);
  EXPECT_EQ(Verdicts(), "fast no, fair no, slow no");
  EXPECT_EQ(report_.decision->recommended(), nullptr);
  EXPECT_THAT(Opening().answer, HasSubstr("fast (400 EUR) comes nearest"));
  need_.set_fps(100);
  need_.set_price(350);
  EXPECT_EQ(Verdicts(), "fast no, fair no, slow no");
  EXPECT_EQ(Why(0), "price 400 EUR is 14% over 350 EUR");
}

TEST_F(DecisionTest, WithoutPricesHeadroomDecidesAndTwinsTie) {
  Model("net");
  AddOk(Board("fair"), "net", Around(0.02));
  AddOk(Board("twin-1"), "net", Around(0.0101));
  AddOk(Board("twin-2"), "net", Around(0.01));
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(), "twin-2 yes, twin-1 yes, fair yes");
  EXPECT_THAT(report_.decision->ties, ElementsAre(1));
  run_.mutable_devices(0)->set_price(90);
  EXPECT_EQ(Verdicts(), "fair yes, twin-2 yes, twin-1 yes");
  EXPECT_THAT(Opening().changes,
              Contains(HasSubstr("no `price` for twin-2, twin-1")));
}

TEST_F(DecisionTest, ATermIsMetOnlyIfItsWholeIntervalIs) {
  Model("net");
  AddOk(Board("close", 1), "net", Around(1 / 30.5));
  AddOk(Board("brief", 2), "net", {0.001, 0.001});
  // Its median meets the need, but one operation in ten takes a second.
  for (v1::Round* round : AddOk(Board("stalls", 3), "net", Around(0.01))) {
    round->mutable_samples_s()->Resize(9, 0.01);
    round->add_samples_s(1);
  }
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(), "close unsure, brief unsure, stalls no");
  EXPECT_THAT(Why(0), HasSubstr("too close to 30 fps"));
  EXPECT_THAT(Why(1), HasSubstr("min_rounds"));
}

TEST_F(DecisionTest, WhatWasNotMeasuredIsUnsureWithWhatWouldMeasureIt) {
  Model("net");
  AddOk(Board("a"), "net", Around(0.01));
  need_.set_p99_s(0.05);
  need_.set_accuracy(0.5);
  need_.set_price(10);
  EXPECT_EQ(Verdicts(), "a unsure");
  for (const char* remedy : {"1,000 single operations", "`labels`", "`price`"})
    EXPECT_THAT(Why(0), HasSubstr(remedy));
  // No p99 is shorter than the median.
  need_.set_p99_s(0.005);
  EXPECT_EQ(Verdicts(), "a no");
}

TEST_F(DecisionTest, AccuracyNeedsEnoughLabelledInputs) {
  Model("net");
  for (const double inputs : {40, 4000}) {
    for (v1::Round* round :
         AddOk(Board(absl::StrCat("n", inputs)), "net", Around(1))) {
      (*round->mutable_metrics())["accuracy"] = 0.95;
      (*round->mutable_metrics())["accuracy_inputs"] = inputs;
    }
  }
  need_.set_accuracy(0.9);
  EXPECT_EQ(Verdicts(), "n4000 yes, n40 unsure");
  // Clopper and Pearson's, for 38 of 40.
  EXPECT_THAT(Why(1), HasSubstr("83.08% – 99.39%"));
}

TEST_F(DecisionTest, WattsCountOnlyForTheWholeBoardAtTheRateNeeded) {
  Model("net");
  Draw(AddOk(Board("package", 1), "net", Around(0.02)), 5, "cpu_package");
  Draw(AddOk(Board("hungry", 2), "net", Around(0.02)), 20, "board");
  Draw(AddOk(Board("metered", 3), "net", Around(0.02)), 8, "board");
  need_.set_watts(10);
  EXPECT_EQ(Verdicts(), "metered yes, package unsure, hungry no");
  need_.set_fps(10);
  EXPECT_EQ(Verdicts(), "metered yes, package unsure, hungry unsure");
  EXPECT_THAT(Why(2), HasSubstr("set interval = \"100ms\""));
}

TEST_F(DecisionTest, WhatIsWrongThrottledOrNotComparableIsNeverRecommended) {
  Model("net 224").set_on("wrong,hot,other,sound");
  v1::Case& small = Model("net 96");
  small.set_on("small");
  small.mutable_task()->set_input_shape("96x96x3");
  Finish(Board("wrong", 1), "net 224", v1::CASE_WRONG, "garbage");
  AddOk(Board("hot", 2), "net 224", Around(0.001))[6]
      ->mutable_telemetry()
      ->add_marks()
      ->set_kind(v1::Mark::THROTTLED);
  for (v1::Round* round : AddOk(Board("other", 3), "net 224", Around(0.001)))
    round->set_input_digest("another");
  AddOk(Board("small", 4), "net 96", Around(0.001));
  AddOk(Board("sound", 5), "net 224", Around(0.01));
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(),
            "sound yes, hot unsure, other unsure, small unsure, wrong no");
}

TEST_F(DecisionTest, ALongRoundIsJudgedByItsEnd) {
  Model("net").mutable_settings()->set_duration_s(10);
  v1::Round& round = *AddOk(Board("heats"), "net", {0.01})[0];
  round.mutable_samples_s()->Resize(600, 0.01);
  round.mutable_samples_s()->Resize(900, 0.04);
  round.mutable_telemetry()->add_marks()->set_kind(v1::Mark::THROTTLED);
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(), "heats no");
  need_.set_fps(20);
  EXPECT_EQ(Verdicts(), "heats yes");
}

TEST_F(DecisionTest, ACameraMustBeKeptUpWithAtTheRateNeeded) {
  Model("net", 0.04);
  Stream(AddOk(Board("drops", 1), "net", Around(0.08)), 100, 0.1F);
  Stream(AddOk(Board("just", 2), "net", Around(0.03)), 1, 0.03F);
  Stream(AddOk(Board("easily", 3), "net", Around(0.005)), 0, 0.005F);
  need_.set_quantity(1);
  EXPECT_EQ(Verdicts(), "just yes, easily yes, drops no");
  need_.set_fps(25);
  EXPECT_EQ(Verdicts(), "just yes, easily yes, drops no");
  need_.set_fps(50);
  EXPECT_EQ(Verdicts(), "easily unsure, just no, drops no");
  EXPECT_THAT(Why(0), HasSubstr("set interval = \"20ms\""));
}

TEST_F(DecisionTest, ASearchAnswersHowManyCameras) {
  Set(Model("net", 0.04), "streams", catalog::TextValue("max"));
  Search(AddOk(Board("two", 30), "net", Around(0.02)), 2);
  Search(AddOk(Board("five", 100), "net", Around(0.02)), 5);
  Search(AddOk(Board("twenty", 200), "net", Around(0.02)), 20);
  need_.set_streams(4);
  EXPECT_EQ(Verdicts(), "five yes, twenty yes, two no");
  EXPECT_THAT(Opening().grounds, Contains("A stream costs 25."));
  EXPECT_THAT(Opening().changes,
              Contains(HasSubstr("twenty costs least a stream: 10 ")));
}

TEST_F(DecisionTest, ARateThatOnlySpareStreamsVouchForSaysSo) {
  Set(Model("net", 0.04), "streams", catalog::TextValue("max"));
  const Rounds rounds = AddOk(Board("a"), "net", Around(0.02));
  Search(rounds, 6);
  need_.set_streams(4);
  EXPECT_EQ(Verdicts(), "a yes");
  EXPECT_THAT(Opening().grounds[0], StartsWith("Every term holds"));
  rounds[2]->mutable_streams(0)->set_dropped(10);
  EXPECT_EQ(Verdicts(), "a yes");
  EXPECT_THAT(Opening().grounds[0],
              StartsWith("The rate is close in its rounds"));
  need_.set_streams(5);
  EXPECT_EQ(Verdicts(), "a unsure");
}

TEST_F(DecisionTest, ALoadIsNoChoiceAndAnotherTaskHasItsOwnAnswer) {
  Model("light");
  Model("heavy");
  run_.mutable_plan()->mutable_job()->mutable_cases(1)->add_beside_case_ids(
      "light");
  for (const double price : {1, 2}) {
    v1::DeviceRecord& board = Board(absl::StrCat("at-", price), price);
    AddOk(board, "light", Around(0.001));
    AddOk(board, "heavy", Around(0.05 / price));
  }
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(), "at-2 yes, at-1 no");
  run_.mutable_plan()->mutable_job()->mutable_cases(1)->clear_beside_case_ids();
  EXPECT_THAT(Verdicts(), StartsWith("at-1 yes"));
  EXPECT_THAT(Opening().answer, StartsWith("Buy at-1 running light"));
  EXPECT_THAT(Opening().answer, HasSubstr("; but heavy takes at-2 (price 2)."));
}

TEST_F(DecisionTest, ACameraBesideTheCaseMustKeepUpToo) {
  Model("other", 0.02);
  Model("net alone");
  v1::Case& loaded = Model("net loaded");
  loaded.add_beside_case_ids("other");
  Set(loaded, "beside", catalog::TextListValue({"other"}));
  for (const double dropped : {0.18, 0.0}) {
    v1::DeviceRecord& board = Board(dropped > 0 ? "small" : "big", 1 - dropped);
    AddOk(board, "net alone", Around(0.01));
    for (v1::Round* round : AddOk(board, "net loaded", Around(0.02))) {
      round->set_alone_s(0.01);
      (*round->mutable_metrics())["load_dropped_frames"] = dropped;
    }
  }
  need_.set_fps(30);
  EXPECT_EQ(Verdicts(), "big yes, small no");
  EXPECT_THAT(Why(1), HasSubstr("its load's loss of 18% of frames"));
}

TEST_F(DecisionTest, StreamsThatShareACoreBoundWhatWasNotMeasured) {
  Set(Model("net", 0.04), "streams", catalog::NumberValue(2));
  v1::DeviceRecord& board = Board("a");
  board.add_events()->mutable_job_started()->mutable_facts()->set_cpus_usable(
      1);
  const Rounds rounds = AddOk(board, "net", Around(0.02));
  for (v1::Round* round : rounds) round->set_cpu_s(0.0125);
  Stream(rounds, 0, 0.02F);
  Stream(rounds, 0, 0.025F);
  need_.set_fps(60);
  EXPECT_EQ(Verdicts(), "a no");
  EXPECT_THAT(Why(0), StartsWith("40.0 fps at best"));
  need_.set_fps(25);
  need_.set_streams(3);
  EXPECT_EQ(Verdicts(), "a unsure");
  need_.set_streams(4);
  EXPECT_EQ(Verdicts(), "a no");
}

TEST_F(DecisionTest, ADisturbedSearchIsNoMiss) {
  Set(Model("net", 0.04), "streams", catalog::TextValue("max"));
  const Rounds rounds = AddOk(Board("a"), "net", Around(0.01));
  Search(rounds, 2);
  need_.set_streams(3);
  EXPECT_EQ(Verdicts(), "a no");
  rounds[0]->mutable_telemetry()->add_marks()->set_kind(v1::Mark::DISTURBED);
  EXPECT_EQ(Verdicts(), "a unsure");
}

TEST_F(DecisionTest, AFormThatKeepsUpComesBeforeOneThatDrops) {
  Model("net fast", 0.01);
  Model("net right", 0.04);
  v1::DeviceRecord& board = Board("a");
  Stream(AddOk(board, "net fast", Around(0.014)), 60, 0.02F);
  Stream(AddOk(board, "net right", Around(0.015)), 0, 0.015F);
  need_.set_fps(25);
  EXPECT_EQ(Verdicts(), "a yes, a yes");
  EXPECT_THAT(Opening().answer, HasSubstr("running net right"));
}

TEST_F(DecisionTest, TheSummaryOfFiveBoardsByTenCasesFitsOneScreen) {
  run_ = MakeUpRun({.devices = 5, .cases = 10});
  need_.set_fps(30);
  for (const bool with_need : {false, true}) {
    const std::string summary = text::RenderSummary(
        Summarize({.need = with_need ? std::optional(need_) : std::nullopt}),
        false);
    EXPECT_LE(std::ranges::count(summary, '\n'), 22) << summary;
    EXPECT_THAT(summary, HasSubstr("`boardbench report "));
    // Its caller may write the page under another name, or fail to.
    EXPECT_THAT(summary, ::testing::Not(HasSubstr("report.html")));
    for (const model::ReportedDevice& device : report_.devices)
      EXPECT_THAT(summary, HasSubstr(device.name));
  }
}

}  // namespace
}  // namespace boardbench

// The pages of a served lab, for fleets that no test can start.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "reports/render/web/pages.h"

namespace boardbench::web {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

size_t TimesIn(const std::string& html, const std::string& piece) {
  return std::vector<std::string>(absl::StrSplit(html, piece)).size() - 1;
}

model::LabNow IdleFleet(int boards) {
  model::LabNow lab;
  for (int i = 0; i < boards; ++i) {
    lab.boards.push_back({.name = absl::StrCat("b", i),
                          .address = "somewhere:7070",
                          .availability = model::Availability::kIdle});
  }
  return lab;
}

v1::JobGlance& GiveJob(model::BoardNow& board, v1::Progress::State state,
                       int cases = 0) {
  board.availability = model::Availability::kBusy;
  v1::JobGlance& glance = *board.glance.add_jobs();
  glance.mutable_job()->set_id("r");
  glance.mutable_job()->set_state(state);
  glance.set_case_id("in hand");
  for (int i = 0; i < cases; ++i)
    glance.add_cases()->set_label(board.name + "'s case");
  return glance;
}

TEST(SiteTest, TroubleComesFirstAndTheRestIsFolded) {
  model::LabNow lab = IdleFleet(200);
  GiveJob(lab.boards[120], v1::Progress::RUNNING);
  lab.boards[150].glance.mutable_reading()->set_throttled(true);
  lab.boards[199].availability = model::Availability::kUnreachable;
  const std::string html = LabPage(lab, {}).main;
  EXPECT_THAT(
      html,
      AllOf(HasSubstr(
                "1 of 200 boards is down: b199. 1 other board needs a look."),
            HasSubstr("188 more boards")));
  size_t last = 0;
  for (const char* piece :
       {">b199<", ">b150<", ">b120<", ">b8<", "id=\"rest\"", ">b9<"}) {
    const size_t at = html.find(piece);
    EXPECT_TRUE(at > last && at != std::string::npos) << piece;
    last = at;
  }
  EXPECT_THAT(LabPage(lab, {.filter = "DOWN"}).main,
              AllOf(HasSubstr(">b199<"), Not(HasSubstr(">b150<"))));
}

TEST(SiteTest, ABoardThatHasNotAnsweredIsNeitherUpNorDown) {
  model::LabNow lab = IdleFleet(3);
  lab.boards[1].availability = model::Availability::kUnknown;
  EXPECT_THAT(LabPage(lab, {}).main,
              HasSubstr("Waiting for 1 board to answer."));
}

TEST(SiteTest, WhatABoardSaysStaysText) {
  const std::string hostile = "<b>\"'&";
  model::LabNow lab = IdleFleet(2);
  lab.boards[0].name = lab.boards[0].board_holder = hostile;
  lab.boards[0].tags = {hostile};
  lab.boards[0].agent_version = hostile;
  v1::JobGlance& glance = GiveJob(lab.boards[0], v1::Progress::RUNNING, 1);
  glance.mutable_job()->set_id(hostile);
  glance.mutable_job()->set_owner(hostile);
  glance.mutable_cases(0)->set_reason(hostile);
  lab.boards[1].availability = model::Availability::kRefused;
  lab.boards[1].reason = hostile;
  for (const Page& page :
       {LabPage(lab, {.open = {{hostile}}, .troubles = {"`" + hostile + "`"}}),
        ProgressPage(lab, {hostile}, live::PartsOf(lab, hostile), hostile)}) {
    EXPECT_THAT(PageHtml(page), AllOf(HasSubstr("&lt;b&gt;&quot;&apos;&amp;"),
                                      HasSubstr("/runs/%3Cb%3E%22%27%26"),
                                      Not(HasSubstr("<b>"))));
  }
}

TEST(SiteTest, AFleetsEstimatesAreShownAFewBoardsAtATime) {
  model::LabNow lab = IdleFleet(200);
  for (model::BoardNow& board : lab.boards)
    GiveJob(board, v1::Progress::RUNNING, 50);
  const auto shown = [&](const std::string& device) {
    return ProgressPage(lab, {"r"}, live::PartsOf(lab, "r"), device).main;
  };
  EXPECT_EQ(TimesIn(shown(""), "&apos;s case"), 200);
  EXPECT_THAT(shown(""), AllOf(HasSubstr("4 of 200 boards"),
                               HasSubstr("/runs/r?device=b199")));
  EXPECT_EQ(TimesIn(shown("b199"), "b199&apos;s case"), 50);
  EXPECT_EQ(TimesIn(shown("b199"), "&apos;s case"), 50);
}

TEST(SiteTest, NoTimeLeftIsGivenWhileAJobWaitsForItsTurn) {
  model::LabNow lab = IdleFleet(3);
  GiveJob(lab.boards[0], v1::Progress::RUNNING)
      .mutable_job()
      ->set_remaining_s(30);
  GiveJob(lab.boards[1], v1::Progress::RUNNING)
      .mutable_job()
      ->set_remaining_s(50);
  EXPECT_EQ(JobsOf(lab, "r").left, Seconds(50));
  GiveJob(lab.boards[2], v1::Progress::QUEUED);
  EXPECT_EQ(JobsOf(lab, "r").left, std::nullopt);
}

TEST(SiteTest, ARunIsNotCalledStrandedBeforeItsBoardsHaveBeenAsked) {
  const auto shown = [](live::Stage stage) {
    return ProgressPage(IdleFleet(1), {"r", Collector::kNobody},
                        {{.device = "b0", .stage = stage}}, "")
        .main;
  };
  EXPECT_THAT(shown(live::Stage::kUnknown),
              AllOf(HasSubstr("Waiting for word"), Not(HasSubstr("resume"))));
  EXPECT_THAT(shown(live::Stage::kStopped), HasSubstr("Unfinished"));
}

TEST(SiteTest, AReportNamesABoardThatCameBackWithItsJob) {
  model::LabNow lab = IdleFleet(2);
  v1::RunRecord record;
  record.mutable_plan()->set_run_id("r");
  record.set_finished_unix_s(1);
  for (model::BoardNow& board : lab.boards) {
    GiveJob(board, v1::Progress::FINISHED);
    record.add_devices()->set_name(board.name);
  }
  EXPECT_THAT(ReportBarHtml(lab, record), Not(HasSubstr("resume")));
  record.mutable_devices(1)->mutable_given_up();
  EXPECT_THAT(
      ReportBarHtml(lab, record),
      AllOf(HasSubstr("ended without b1,"), HasSubstr("boardbench resume r")));
}

TEST(SiteTest, ALongComparisonBeginsWithWhatFailed) {
  model::Changes changes;
  for (int i = 0; i < 450; ++i)
    changes.list.push_back({.label = absl::StrCat("work ", i)});
  changes.list.back().objection = model::Objection::kBroken;
  const CompareForm form{.old_run = "a", .new_run = "b"};
  const std::string first = ComparePage(form, changes).main;
  EXPECT_EQ(TimesIn(first, "\">work "), 200);
  EXPECT_LT(first.find(">work 449<"), first.find(">work 0<"));
  EXPECT_THAT(first, HasSubstr("new=b&amp;from=200"));
  const std::string last = ComparePage(form, changes, 400).main;
  EXPECT_EQ(TimesIn(last, "\">work "), 50);
  EXPECT_THAT(last,
              AllOf(HasSubstr("401 to 450 of 450"), Not(HasSubstr("Next"))));
}

}  // namespace
}  // namespace boardbench::web

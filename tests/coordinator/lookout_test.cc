// Asking the boards, and what is made of their answers.

#include <algorithm>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/lookout/post.h"
#include "coordinator/lookout/watch_display.h"
#include "coordinator/lookout/watched_run.h"
#include "reports/wording/live/live_text.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using live::Stage;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class PostTest : public ::testing::Test {
 protected:
  // Any other call would change something.
  struct Describer final : remote::AgentClient {
    explicit Describer(PostTest& owner) : test(owner) { ++test.connections_; }
    void Describe(remote::Detail detail,
                  Reply<v1::DescribeResponse> reply) override {
      test.asked_.push_back(detail);
      test.reply_ = std::move(reply);
    }
    void FindMissingFiles(const v1::FindMissingFilesRequest&,
                          Reply<v1::FindMissingFilesResponse>) override {
      FAIL();
    }
    void UploadFile(const v1::FileRef&, const cases::PlanFile&, uint64_t,
                    OnChunk, Done) override {
      FAIL();
    }
    void UseSecrets(const Secrets&) override { FAIL(); }
    void Submit(const v1::Job&, Seconds, Done) override { FAIL(); }
    void Follow(const std::string&, uint64_t,
                std::function<void(const v1::FollowResponse&)>, Done) override {
      FAIL();
    }
    void Acknowledge(const std::string&, uint64_t, Done) override { FAIL(); }
    void Cancel(const v1::CancelRequest&, Reply<v1::CancelResponse>) override {
      FAIL();
    }

    PostTest& test;
  };

  // Without an answer, the board hangs.
  void Pass(int seconds,
            const std::optional<absl::StatusOr<v1::DescribeResponse>>& answer) {
    for (int i = 0; i < seconds; ++i, clock_.Advance(Seconds(1))) {
      post_.AskIfDue();
      if (answer && reply_) std::exchange(reply_, nullptr)(*answer);
    }
  }

  auto Checkups() const {
    return std::ranges::count(asked_, remote::Detail::kGlanceAndCheckup);
  }

  FakeClock clock_;
  int connections_ = 0;
  std::vector<remote::Detail> asked_;
  remote::AgentClient::Reply<v1::DescribeResponse> reply_;
  lookout::Post post_{[this] { return std::make_unique<Describer>(*this); },
                      {.interval = Seconds(5), .checkups = true},
                      clock_,
                      clock_.Now()};
};

TEST_F(PostTest, AsksAtItsRateOnOneConnectionAndSeldomForACheckup) {
  v1::DescribeResponse idle;
  idle.mutable_checkup()->set_desktop("Xorg");
  idle.mutable_checkup()->set_unix_s(std::time(nullptr));
  Pass(5, idle);
  EXPECT_EQ(live::Findings(post_.board()).at(0).kind, "desktop");
  Pass(595, v1::DescribeResponse());
  EXPECT_EQ(asked_.size(), 120);
  EXPECT_EQ(Checkups(), 1);
  EXPECT_EQ(connections_, 1);
  // A busy board gives none, and is asked until it does.
  Pass(15, v1::DescribeResponse());
  EXPECT_EQ(Checkups(), 4);
  EXPECT_TRUE(post_.board().checkup);
}

TEST_F(PostTest, ABoardThatHangsGetsOneCallAndThenANewConnection) {
  Pass(60, std::nullopt);
  EXPECT_EQ(asked_.size(), 1);
  EXPECT_EQ(post_.board().availability, model::Availability::kUnknown);
  Pass(1, absl::DeadlineExceededError("no answer"));
  EXPECT_EQ(post_.board().availability, model::Availability::kUnreachable);
  EXPECT_EQ(post_.board().reason, "no answer");
  Pass(1, v1::DescribeResponse());
  EXPECT_EQ(post_.board().availability, model::Availability::kIdle);
  EXPECT_EQ(post_.board().reason, "");
  EXPECT_EQ(connections_, 2);
}

TEST_F(PostTest, KeepsItsShareOfCasesWithTheOneInHand) {
  v1::DescribeResponse answer;
  v1::JobGlance& job = *answer.mutable_glance()->add_jobs();
  for (const char* id : {"a", "b", "c", "d"}) job.add_cases()->set_case_id(id);
  job.set_case_id("c");
  *answer.mutable_glance()->add_jobs() = job;
  post_.KeepAtMost(2);
  Pass(1, answer);
  const v1::Glance& kept = post_.board().glance;
  ASSERT_EQ(kept.jobs(0).cases_size(), 2);
  EXPECT_EQ(kept.jobs(0).cases(1).case_id(), "c");
  EXPECT_TRUE(kept.jobs(1).cases().empty());
}

TEST_F(PostTest, ARefusedLoginIsNotRepeatedForMinutes) {
  Pass(290, absl::UnavailableError("ann@nano: Permission denied (publickey)."));
  EXPECT_EQ(asked_.size(), 1);
}

class WatchedRunTest : public ::testing::Test,
                       public lookout::Records,
                       public console::Screen {
 protected:
  bool IsFollowed(const std::string& /*id*/) override { return followed_; }
  std::optional<v1::RunRecord> Standing(const std::string& /*id*/) override {
    ++reads_;
    return record_;
  }
  v1::JobGlance Tally(const v1::RunPlan& /*plan*/,
                      v1::DeviceRecord /*device*/) override {
    return {};
  }
  size_t live_rows() const override { return rows_; }
  void Print(const console::ScreenLine& line) override {
    lines_.push_back(line.text);
  }
  void Draw(const std::vector<console::ScreenLine>& block) override {
    lines_.clear();
    for (const console::ScreenLine& line : block) Print(line);
  }

  // Each runs "r", which has so many cases.
  void AddBoards(int boards, int cases = 1) {
    for (int i = 0; i < boards; ++i) {
      model::BoardNow& board = lab_.boards.emplace_back();
      board.name = absl::StrCat("b", i);
      board.availability = model::Availability::kBusy;
      v1::JobGlance& job = *board.glance.add_jobs();
      job.mutable_job()->set_id("r");
      job.mutable_job()->set_owner("ann");
      job.mutable_job()->set_state(v1::Progress::RUNNING);
      job.mutable_job()->set_cases(cases);
      for (int place = 0; place < cases; ++place) {
        v1::CaseGlance& one = *job.add_cases();
        one.set_case_id(absl::StrCat("c", place));
        one.set_status(v1::CASE_RUNNING);
      }
      if (record_) record_->add_devices()->set_name(board.name);
    }
  }

  v1::JobGlance& JobOn(int board) {
    return *lab_.boards[board].glance.mutable_jobs(0);
  }
  void Empty(int board, model::Availability availability) {
    lab_.boards[board].glance.Clear();
    lab_.boards[board].availability = availability;
  }

  std::vector<Stage> Look() {
    clock_.Advance(Seconds(1));
    run_.Update(lab_, *this, clock_.Now());
    std::vector<Stage> stages;
    for (const live::RunPart& part : run_.parts()) stages.push_back(part.stage);
    return stages;
  }

  FakeClock clock_;
  model::LabNow lab_;
  std::optional<v1::RunRecord> record_ = v1::RunRecord();
  bool followed_ = true;
  int reads_ = 0;
  size_t rows_ = 0;
  std::vector<std::string> lines_;
  lookout::WatchedRun run_{"r", std::nullopt};
};

TEST_F(WatchedRunTest, EndsWithItsOwnerAndSparesTheStoreUntilThen) {
  AddBoards(2);
  for (int i = 0; i < 5; ++i) Look();
  EXPECT_EQ(reads_, 1);
  Empty(0, model::Availability::kIdle);
  record_->mutable_devices(0)->add_events()->mutable_job_finished();
  Empty(1, model::Availability::kUnreachable);
  EXPECT_THAT(Look(), ElementsAre(Stage::kCollected, Stage::kDown));
  EXPECT_FALSE(run_.is_over());
  record_->mutable_devices(1)->mutable_given_up();
  Look();
  EXPECT_FALSE(run_.is_over());
  record_->set_finished_unix_s(1);
  Look();
  EXPECT_TRUE(run_.is_over());
  EXPECT_THAT(run_.Outcome(), HasSubstr("`boardbench resume r` asks again"));
}

TEST_F(WatchedRunTest, AnAnswerFromBeforeADetachIsNoProofThatTheJobIsMissing) {
  AddBoards(1);
  Empty(0, model::Availability::kIdle);
  EXPECT_THAT(Look(), ElementsAre(Stage::kStarting));
  lab_.boards[0].asked = clock_.Now();
  followed_ = false;
  Look();
  EXPECT_FALSE(run_.is_over());
  lab_.boards[0].asked = clock_.Now();
  EXPECT_THAT(Look(), ElementsAre(Stage::kStopped));
  EXPECT_TRUE(run_.is_over());
  EXPECT_THAT(run_.Outcome(), HasSubstr("is incomplete"));
}

TEST_F(WatchedRunTest, AnotherLabsRunIsAwaitedOnABoardThatWentDown) {
  record_.reset();
  followed_ = false;
  AddBoards(2);
  Look();
  Empty(0, model::Availability::kIdle);
  Empty(1, model::Availability::kUnreachable);
  EXPECT_THAT(Look(), ElementsAre(Stage::kCollected, Stage::kDown));
  EXPECT_FALSE(run_.is_over());
  Empty(0, model::Availability::kUnreachable);
  Empty(1, model::Availability::kIdle);
  EXPECT_THAT(Look(), ElementsAre(Stage::kCollected, Stage::kCollected));
  EXPECT_TRUE(run_.is_over());
}

TEST_F(WatchedRunTest, AnyFleetFitsAnyTerminalWithItsTroubleShown) {
  AddBoards(200, 30);
  JobOn(150).mutable_cases(20)->set_status(v1::CASE_FAILED);
  Look();
  Empty(199, model::Availability::kUnreachable);
  Look();
  lookout::WatchDisplay display(*this, clock_);
  for (const size_t runs : {1, 3}) {
    for (const size_t rows : {2, 3, 4, 5, 8, 9, 10, 22, 50, 300}) {
      rows_ = rows;
      display.Show(std::vector(runs, run_), 80);
      EXPECT_LE(lines_.size(), rows);
      EXPECT_EQ(lines_.at(0), "Run r of ann: 199 running, 1 down");
    }
  }
  rows_ = 22;
  display.Show({run_}, 80);
  for (const char* line : {"b199 +down.*", "and 191 more devices",
                           "b150 +c20 +failed", "and 5993 more results"})
    EXPECT_THAT(lines_, ::testing::Contains(::testing::MatchesRegex(line)));
}

TEST_F(WatchedRunTest, WithoutATerminalOnlyChangesArePrinted) {
  AddBoards(1);
  lookout::WatchDisplay display(*this, clock_);
  const auto printed = [&] {
    Look();
    display.Show({run_}, 80);
    return std::exchange(lines_, {});
  };
  EXPECT_THAT(printed(),
              ElementsAre("Run r of ann", "b0: running, 0/1 cases done"));
  clock_.Advance(Seconds(60));
  EXPECT_THAT(printed(), ElementsAre());
  v1::CaseGlance& one = *JobOn(0).mutable_cases(0);
  one.set_rounds(1);
  one.set_median_s(2);
  EXPECT_THAT(
      printed(),
      ElementsAre("b0: c0: running, 2.00 s (no interval) from 1 round"));
  one.set_rounds(2);
  EXPECT_THAT(printed(), ElementsAre());
  one.set_status(v1::CASE_OK);
  EXPECT_THAT(printed(),
              ElementsAre("b0: running, 1/1 cases done",
                          "b0: c0: ok, 2.00 s (no interval) from 2 rounds"));
}

}  // namespace
}  // namespace boardbench

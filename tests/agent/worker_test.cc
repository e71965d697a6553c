// The order of rounds, and when they stop, with rounds that take no time.

#include "agent/jobs/worker.h"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <thread>

#include "agent/jobs/board_lock.h"
#include "agent/queue/job_queue.h"
#include "agent/rounds/capped_scratch.h"
#include "agent/rounds/round_result.h"
#include "common/rpc/board_line.h"
#include "tests/agent/jobs.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

// Each round costs a second of its budget.
class ScriptedRounds final : public rounds::RoundRunner {
 public:
  rounds::RoundResult Run(const v1::Case& job_case,
                          const os::Path& /*cache_dir*/,
                          const process::Interrupt& /*interrupt*/) override {
    return script(job_case.id(), counts[job_case.id()]++);
  }

  std::function<rounds::RoundResult(const std::string& id, int count)> script =
      [](const std::string& id, int /*count*/) {
        return RoundEvent(id, 1).round();
      };
  std::map<std::string, int> counts;
};

v1::Round Noisy(int count, double scale) {
  return RoundEvent("", scale * (1 + 0.1 * (count * 7 % 11))).round();
}

class WorkerTest : public ::testing::Test {
 protected:
  // As one life of an agent: until the job has finished or the queue is shut
  // down. `on_wait` is called whenever the job waits for the board.
  std::vector<v1::Event> Work(
      const v1::Job& job, const std::function<void()>& on_wait = [] {}) {
    v1::Moment now;
    now.set_boot_id(std::to_string(boots_));
    queue_ = queue::JobQueue::Open(dir_.path() / "journal",
                                   {.now = [now] { return now; }})
                 .value();
    EXPECT_OK(queue_->requests().Submit(job));
    jobs::Worker worker(
        {.scratch_dir = dir_.path() / "scratch", .board_lock = lock_path()},
        queue_->turns(), rounds_, clock_);
    std::thread thread([&] { worker.Run(); });
    std::vector<v1::Event> events;
    while (events.empty() || !events.back().has_job_finished()) {
      const auto response =
          queue_->feed().Follow(job.id(), events.size(), Seconds(0.05));
      if (!response.ok()) break;
      events.insert(events.end(), response->events().begin(),
                    response->events().end());
      if (response->progress().state() == v1::Progress::WAITING_FOR_BOARD)
        on_wait();
    }
    queue_->Shutdown();
    thread.join();
    return events;
  }

  static std::map<std::string, v1::StopReason> StopReasons(
      const std::vector<v1::Event>& events) {
    std::map<std::string, v1::StopReason> reasons;
    for (const v1::Event& event : events) {
      if (!event.has_case_finished()) continue;
      reasons[event.case_finished().case_id()] =
          event.case_finished().stop_reason();
    }
    return reasons;
  }

  // "a0", "b0", "b1", ...
  static std::vector<std::string> RoundOrder(
      const std::vector<v1::Event>& events) {
    std::vector<std::string> order;
    for (const v1::Event& event : events) {
      if (!event.has_round()) continue;
      order.push_back(event.round().case_id() +
                      std::to_string(event.round().block()));
    }
    return order;
  }

  enum class Fall { kStop, kKill, kPowerCut };

  // Lives of the agent until the job ends, each of which falls in the next
  // attempt at the case "a" that `fatal` lists. Returns how that case ended.
  v1::CaseStatus Outcome(Fall fall, const std::set<int>& fatal) {
    const os::Path notes = dir_.path() / "journal/jobs/j.notes";
    std::string notes_at_fall;
    rounds_.script = [&](const std::string& id,
                         int count) -> rounds::RoundResult {
      if (id != "a" || !fatal.contains(count)) return Noisy(0, 1);
      notes_at_fall = os::ReadFile(notes).value_or("");
      queue_->Shutdown();
      return rounds::CaseEnd(v1::CASE_CANCELLED, "interrupted");
    };
    const v1::Job job = JobOf("j", {"a", "b"});
    std::vector<v1::Event> events = Work(job);
    while (events.empty() || !events.back().has_job_finished()) {
      // An agent that dies writes no last words.
      if (fall != Fall::kStop) dir_.Write(notes, notes_at_fall);
      if (fall == Fall::kPowerCut) ++boots_;
      events = Work(job);
    }
    EXPECT_EQ(rounds_.counts["b"], 6);
    for (const v1::Event& event : events) {
      if (event.case_finished().case_id() == "a")
        return event.case_finished().status();
    }
    return v1::CASE_STATUS_UNSPECIFIED;
  }

  os::Path lock_path() const { return dir_.path() / "board.lock"; }

  TempDir dir_;
  FakeClock clock_;
  int boots_ = 0;
  ScriptedRounds rounds_;
  std::unique_ptr<queue::JobQueue> queue_;
};

TEST_F(WorkerTest, EachBlockVisitsEveryCaseOnceInAnOrderThatVaries) {
  const std::vector<std::string> order =
      RoundOrder(Work(JobOf("j", {"a", "b", "c", "d"})));
  ASSERT_EQ(order.size(), 24U);
  std::set<std::string> arrangements;
  for (size_t block = 0; block < 6; ++block) {
    std::string visited;
    for (size_t i = 4 * block; i < 4 * block + 4; ++i) {
      EXPECT_EQ(order[i].substr(1), std::to_string(block));
      visited += order[i][0];
    }
    EXPECT_THAT(visited, ::testing::UnorderedElementsAre('a', 'b', 'c', 'd'));
    arrangements.insert(visited);
  }
  EXPECT_GT(arrangements.size(), 2U);
}

TEST_F(WorkerTest, StopsAtPrecisionOrBudgetButNeverBeforeMinRounds) {
  v1::Job job = JobOf("j", {"noisy", "poor", "steady"});
  job.mutable_cases(1)->mutable_settings()->set_budget_s(2);
  rounds_.script = [](const std::string& id, int count) {
    return Noisy(id == "steady" ? 0 : count, 1);
  };
  EXPECT_THAT(
      StopReasons(Work(job)),
      ElementsAre(Pair("noisy", v1::STOP_BUDGET), Pair("poor", v1::STOP_BUDGET),
                  Pair("steady", v1::STOP_PRECISION)));
  EXPECT_THAT(rounds_.counts, ElementsAre(Pair("noisy", 20), Pair("poor", 6),
                                          Pair("steady", 6)));
}

TEST_F(WorkerTest, AGroupStopsTogetherOnItsRatioThoughEachCaseIsNoisy) {
  v1::Job job = JobOf("j", {"a", "b"});
  for (v1::Case& job_case : *job.mutable_cases()) job_case.set_group("g");
  rounds_.script = [](const std::string& id, int count) {
    return Noisy(count, id == "a" ? 1 : 3);
  };
  EXPECT_THAT(StopReasons(Work(job)),
              ElementsAre(Pair("a", v1::STOP_PRECISION),
                          Pair("b", v1::STOP_PRECISION)));
  EXPECT_THAT(rounds_.counts, ElementsAre(Pair("a", 6), Pair("b", 6)));
}

TEST_F(WorkerTest, AFailedCaseEndsAloneEvenInAGroup) {
  v1::Job job = JobOf("j", {"a", "b"});
  for (v1::Case& job_case : *job.mutable_cases()) job_case.set_group("g");
  rounds_.script = [](const std::string& id, int count) -> rounds::RoundResult {
    if (id == "a" && count == 2)
      return rounds::CaseEnd(v1::CASE_FAILED, "crashed");
    return Noisy(0, 1);
  };
  EXPECT_EQ(StopReasons(Work(job))["b"], v1::STOP_PRECISION);
  EXPECT_THAT(rounds_.counts, ElementsAre(Pair("a", 3), Pair("b", 6)));
}

TEST_F(WorkerTest, AfterARestartTheJobGoesOnWithNoRoundLostOrDoubled) {
  const std::vector<std::string> whole =
      RoundOrder(Work(JobOf("whole", {"a", "b", "c"})));
  int rounds = 0;
  rounds_.script = [&](const std::string& /*id*/,
                       int /*count*/) -> rounds::RoundResult {
    if (++rounds != 8) return Noisy(0, 1);
    queue_->Shutdown();
    return rounds::CaseEnd(v1::CASE_CANCELLED, "interrupted");
  };
  Work(JobOf("broken", {"a", "b", "c"}));
  ASSERT_EQ(rounds, 8);
  EXPECT_EQ(RoundOrder(Work(JobOf("broken", {"a", "b", "c"}))), whole);
  EXPECT_EQ(rounds, 19);
}

TEST_F(WorkerTest, ARoundThatTakesTheAgentDownTwiceFailsItsCaseAlone) {
  EXPECT_EQ(Outcome(Fall::kKill, {1, 2, 3}), v1::CASE_FAILED);
  EXPECT_EQ(rounds_.counts["a"], 3);
}

TEST_F(WorkerTest,
       ACaseThatTakesTheBoardDownTwiceFailsThoughRoundsPassedBetween) {
  EXPECT_EQ(Outcome(Fall::kPowerCut, {1, 4}), v1::CASE_FAILED);
  EXPECT_EQ(rounds_.counts["a"], 5);
}

TEST_F(WorkerTest, KillsInDifferentRoundsAreNotTheCasesFault) {
  EXPECT_EQ(Outcome(Fall::kKill, {1, 4}), v1::CASE_OK);
  EXPECT_EQ(rounds_.counts["a"], 8);
}

TEST_F(WorkerTest, OrderlyStopsAreNotTheCasesFault) {
  EXPECT_EQ(Outcome(Fall::kStop, {1, 2, 3}), v1::CASE_OK);
  EXPECT_EQ(rounds_.counts["a"], 9);
}

TEST_F(WorkerTest, AJobEndsAtItsTimeLimit) {
  rounds_.script = [&](const std::string& /*id*/, int count) {
    clock_.Advance(Seconds(100));
    return Noisy(count, 1);
  };
  EXPECT_EQ(Work(JobOf("j", {"a"})).back().job_finished().unfinished_status(),
            v1::CASE_TIMEOUT);
  EXPECT_EQ(rounds_.counts["a"], 4);  // The limit is 20 s + 6 * 60 s.
}

TEST_F(WorkerTest, WaitsWhileAnotherAgentHasTheBoardAndThenHoldsIt) {
  ASSERT_OK_AND_ASSIGN(os::Fd other_agent, jobs::TryLockBoard(lock_path()));
  rounds_.script = [&](const std::string& /*id*/, int /*count*/) {
    EXPECT_TRUE(absl::IsUnavailable(jobs::TryLockBoard(lock_path()).status()));
    return Noisy(0, 1);
  };
  Work(JobOf("j", {"a"}), [&] { other_agent.Close(); });
  EXPECT_FALSE(other_agent.valid());
  EXPECT_EQ(rounds_.counts["a"], 6);
  EXPECT_OK(jobs::TryLockBoard(lock_path()));
}

v1::QueuedJob Waiting(const std::string& id) {
  v1::QueuedJob job;
  job.set_id(id);
  job.set_state(v1::Progress::WAITING_FOR_BOARD);
  return job;
}

TEST_F(WorkerTest, LeavesAFreeBoardToAJobThatCameFirst) {
  std::optional<rpc::BoardTicket> earlier(std::in_place, lock_path(), clock_);
  earlier->Show(Waiting("earlier"));
  Work(JobOf("j", {"a"}), [&] { earlier.reset(); });
  EXPECT_FALSE(earlier.has_value());
  EXPECT_EQ(rounds_.counts["a"], 6);
}

TEST_F(WorkerTest, TheLineGoesByArrivalAndPassesOverTheGoneAndTheStopped) {
  const auto line = [&] {
    std::string ids;
    for (const v1::QueuedJob& job : rpc::ReadBoardLine(lock_path(), clock_))
      ids += job.id();
    return ids;
  };
  std::map<std::string, rpc::BoardTicket> tickets;
  const auto join = [&](const std::string& id) {
    clock_.Advance(Seconds(0.1));
    tickets.try_emplace(id, lock_path(), clock_)
        .first->second.Show(Waiting(id));
  };
  for (const char* id : {"a", "b", "c"}) join(id);
  tickets.erase("a");
  EXPECT_EQ(line(), "bc");
  join("d");
  EXPECT_EQ(line(), "bcd");
  EXPECT_EQ(tickets.at("d").Ahead().size(), 2U);

  v1::QueuedJob running = Waiting("c");
  running.set_state(v1::Progress::RUNNING);
  tickets.at("c").Show(running);
  clock_.Advance(Seconds(6));
  tickets.at("d").Show(Waiting("d"));
  EXPECT_EQ(line(), "cd");
  tickets.at("b").Show(Waiting("b"));
  EXPECT_EQ(line(), "cbd");
}

TEST_F(WorkerTest, ScratchFromBeforeARestartIsNotTrusted) {
  const os::Path torn = dir_.path() / "scratch/j/a/reference";
  ASSERT_OK(os::MakeDirectories(torn.parent_path()));
  dir_.Write(torn, "torn");
  rounds_.script = [&](const std::string& /*id*/, int /*count*/) {
    EXPECT_FALSE(os::Exists(torn));
    return Noisy(0, 1);
  };
  Work(JobOf("j", {"a"}));
  EXPECT_EQ(rounds_.counts["a"], 6);
}

TEST_F(WorkerTest, OverTheScratchCapOnlyTheCaseThatHoldsMostFails) {
  constexpr size_t kBlock = 4096;
  rounds::CappedScratch capped(rounds_, dir_.path(), 4 * kBlock, clock_);
  const process::Interrupt interrupt;
  const auto runs = [&](const std::string& id, size_t blocks) {
    EXPECT_OK(os::MakeDirectories(dir_.path() / id));
    dir_.Write(id + "/file", std::string(blocks * kBlock, 'x'));
    return std::holds_alternative<v1::Round>(
        capped.Run(JobOf("j", {id}).cases(0), dir_.path() / id, interrupt));
  };
  EXPECT_TRUE(runs("large", 3));
  EXPECT_TRUE(runs("small", 1));
  EXPECT_TRUE(runs("large", 3));
  EXPECT_TRUE(runs("small", 2));
  EXPECT_FALSE(runs("large", 3));
  EXPECT_FALSE(os::Exists(dir_.path() / "large"));
  EXPECT_TRUE(runs("small", 4));
  // The cap holds in the first block too, where each case is new.
  for (const char* id : {"one", "two", "three"}) EXPECT_TRUE(runs(id, 2));
  EXPECT_FALSE(os::Exists(dir_.path() / "small"));
  EXPECT_FALSE(runs("small", 1));
}

TEST(ScheduleTest, APairsRoundsFollowEachOtherInAnOrderDrawnByLot) {
  v1::Job job;
  for (const char* id : {"a0", "b0", "c0", "a1", "b1", "c1"}) {
    v1::Case& job_case = *job.add_cases();
    job_case.set_id(id);
    job_case.set_group({id[0]});
  }
  constexpr int kSeeds = 200;
  int old_first = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    job.set_shuffle_seed(seed);
    jobs::Schedule schedule(job);
    const auto next = [&] {
      return std::get<jobs::Schedule::RoundToRun>(*schedule.Next())
          .job_case->id();
    };
    for (int pair = 0; pair < 3; ++pair) {
      const std::string first = next();
      EXPECT_EQ(next()[0], first[0]);
      old_first += first == "a0";
    }
  }
  EXPECT_NEAR(old_first, 0.5 * kSeeds, 0.1 * kSeeds);
}

TEST(ScheduleTest, ALanguageModelsPairGoesOnUntilItsFirstTokenIsDecided) {
  const auto rounds_of = [](double odd_s, double even_s) {
    v1::Job job = JobOf("j", {"old", "new"});
    job.mutable_cases(1)->set_against_case_id("old");
    for (v1::Case& spec : *job.mutable_cases()) {
      spec.set_group("pair");
      spec.mutable_task()->mutable_language();
      spec.mutable_settings()->set_min_rounds(6);
      spec.mutable_settings()->set_max_rounds(12);
      spec.mutable_settings()->mutable_question()->set_limit(0.05);
    }
    jobs::Schedule schedule(job);
    for (int rounds = 0;; ++rounds) {
      const jobs::Schedule::Step step = *schedule.Next();
      const auto* due = std::get_if<jobs::Schedule::RoundToRun>(&step);
      if (due == nullptr) return rounds / 2;
      v1::Event event = RoundEvent(due->job_case->id(), 0.1);
      event.mutable_round()->set_charged_s(0);
      (*event.mutable_round()->mutable_metrics())["ttft_s"] =
          due->job_case->id() == "old" ? 1
          : due->block % 2 == 1        ? odd_s
                                       : even_s;
      schedule.Apply(event);
    }
  };
  EXPECT_EQ(rounds_of(1, 1), 6);
  EXPECT_EQ(rounds_of(1.3, 1.3), 6);
  EXPECT_EQ(rounds_of(1, 1.3), 12);
}

TEST(ScheduleTest, TimeLeftAllowsForMinRoundsThatOverrunTheBudget) {
  const v1::Job job = JobOf("j", {"quick", "slow"});
  jobs::Schedule schedule(job);
  EXPECT_EQ(schedule.Remaining(), Seconds(40));
  schedule.Apply(RoundEvent("quick", 1));
  v1::Event slow = RoundEvent("slow", 1);
  slow.mutable_round()->set_charged_s(10);
  schedule.Apply(slow);
  EXPECT_EQ(schedule.Remaining(), Seconds(19 + 50));
}

}  // namespace

}  // namespace boardbench

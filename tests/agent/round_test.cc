// Single rounds, with shell scripts as runners under the real reaper.

#include <chrono>
#include <csignal>
#include <sstream>
#include <utility>

#include "agent/rounds/round_runner.h"
#include "tests/agent/jobs.h"
#include "tests/support/support.h"
#include "workloads/catalog/params.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

// Stands until `signal` exists, and then leaps an hour at each of so many
// looks.
struct LeapingClock final : Clock {
  explicit LeapingClock(os::Path file) : signal(std::move(file)) {}

  Instant Now() const override {
    if (leaps > 0 && os::Exists(signal)) {
      --leaps;
      now += std::chrono::hours(1);
    }
    return now;
  }

  os::Path signal;
  mutable int leaps = 0;
  mutable Instant now;
};

class RoundTest : public ::testing::Test {
 protected:
  rounds::RoundResult Run(const std::string& script) {
    const auto files =
        storage::FileCache::Open(dir_.path() / "files", {}).value();
    rounds::ProcessRoundRunner runner(
        {.reaper = os::Path{BOARDBENCH_BIN_DIR} / "boardbench-reaper",
         .runner =
             dir_.Write("runner", "#!/bin/sh\ncd \"${0%/*}\"\n" + script, 0700),
         .root = dir_.path()},
        *files, clock_);
    return runner.Run(case_, dir_.path() / "cache", interrupt_);
  }

  // Empty if the round counted.
  std::string ReasonFor(v1::CaseStatus status, const std::string& script) {
    const rounds::RoundResult result = Run(script);
    const auto* end = std::get_if<v1::CaseFinished>(&result);
    if (end == nullptr) return "";
    EXPECT_EQ(end->status(), status) << end->reason();
    return end->reason();
  }

  static std::string Says(const std::string& json) {
    return "echo '" + json + "' >&3\n";
  }

  // A child, and a grandchild that leaves its session and is orphaned.
  static std::string Breeds() {
    return "sleep 600 & echo $! >pids\n"
           "(setsid sleep 600 & echo $! >>pids)\n";
  }

  // Makes the clock leap, and wakes the agent, once that process has stopped.
  static std::string TimePassesAfterStopOf(const std::string& pid) {
    return "(until grep -q '^State:.T' /proc/" + pid +
           "/status; do :; done; touch late; echo >&3) &\n";
  }

  void ExpectNoDescendants() {
    std::istringstream pids(os::ReadFile(dir_.path() / "pids").value_or(""));
    int count = 0;
    for (pid_t pid = 0; pids >> pid; ++count) EXPECT_NE(kill(pid, 0), 0) << pid;
    EXPECT_EQ(count, 2);
  }

  TempDir dir_;
  LeapingClock clock_{dir_.path() / "late"};
  process::Interrupt interrupt_;
  v1::Case case_ = JobOf("j", {"a"}).cases(0);
};

TEST_F(RoundTest, MergesReportsAndKeepsWarmUpApart) {
  const rounds::RoundResult result = Run(
      "head -n 1 <&3 >request\n" +
      Says(
          R"({"samples_s": [9, 5, 1, 1], "phases_s": {"setup": 0.5}, "new_field": 1})") +
      Says(
          R"({"samples_s": [1, 1, 1, 1], "reference_s": 100, "outcome": "VERIFIED"})"));
  const auto& round = std::get<v1::Round>(result);
  EXPECT_THAT(round.warmup_s(), ::testing::ElementsAre(9, 5));
  EXPECT_EQ(round.samples_s_size(), 6);
  EXPECT_EQ(round.phases_s().at("setup"), 0.5);
  EXPECT_EQ(round.charged_s(), 0);
  EXPECT_TRUE(round.verified());
  EXPECT_THAT(os::ReadFile(dir_.path() / "request").value_or(""),
              HasSubstr(R"("workload":"vector_add")"));
}

TEST_F(RoundTest, ACrashGivesItsSignalAndTheEndOfStderr) {
  const std::string reason = ReasonFor(
      v1::CASE_FAILED,
      "yes filler | head -n 100000 >&2; echo last words >&2; kill -SEGV $$");
  EXPECT_THAT(reason, AllOf(HasSubstr("SIGSEGV"), EndsWith("last words")));
  EXPECT_LT(reason.size(), 2000U);
}

TEST_F(RoundTest, ATimeoutEndsEveryDescendant) {
  case_.mutable_settings()->set_timeout_s(45);
  clock_.leaps = 1;
  EXPECT_THAT(
      ReasonFor(v1::CASE_TIMEOUT, Breeds() + TimePassesAfterStopOf("$$") +
                                      "echo stuck >&2; kill -STOP $$"),
      AllOf(HasSubstr("timeout of 45 s"), EndsWith("stuck")));
  ExpectNoDescendants();
}

TEST_F(RoundTest, ATimeoutHoldsEvenIfTheRunnerCannotBeEnded) {
  clock_.leaps = 100;
  EXPECT_THAT(
      ReasonFor(v1::CASE_TIMEOUT, TimePassesAfterStopOf("$PPID") +
                                      "kill -STOP $PPID; exec sleep 600"),
      HasSubstr("could not be ended"));
}

TEST_F(RoundTest, ASignalToTheReaperIsNotBlamedOnMemory) {
  EXPECT_THAT(ReasonFor(v1::CASE_FAILED, "kill -TERM $PPID; exec sleep 600"),
              HasSubstr("supervisor was killed by signal 15"));
}

TEST_F(RoundTest, ARunnerThatEndsWellLeavesNoDescendantEither) {
  const rounds::RoundResult result =
      Run(Breeds() + Says(R"({"samples_s": [1], "outcome": "UNVERIFIED"})"));
  EXPECT_FALSE(std::get<v1::Round>(result).verified());
  ExpectNoDescendants();
}

TEST_F(RoundTest, AWrongOutputGivesNoRound) {
  EXPECT_EQ(
      ReasonFor(
          v1::CASE_WRONG,
          Says(R"({"samples_s": [1], "outcome": "WRONG", "reason": "c[3]"})")),
      "c[3]");
}

TEST_F(RoundTest, NonsenseFromARunnerFailsTheCase) {
  const std::pair<std::string, std::string> scripts[] = {
      {Says("not JSON"), "cannot be used"},
      {"true", "no outcome"},
      {Says(R"({"outcome": "VERIFIED"})"), "no samples"},
      {Says(R"({"outcome": "VERIFIED", "samples_s": [-1]})"), "not a positive"},
      // The coordinator would fail the whole device for these.
      {Says(R"({"outcome": "VERIFIED", "samples_s": [1e-16]})"), "its unit"},
      {Says(R"({"outcome": "VERIFIED", "samples_s": [2e12]})"), "its unit"},
      {Says(
           R"({"outcome": "VERIFIED", "samples_s": [1], "sampling_at_s": 2e12})"),
       "its unit"},
      {Says(R"({"outcome": "VERIFIED", "samples_s": ["NaN"]})"),
       "not a positive"},
      {Says(
           R"({"outcome": "VERIFIED", "samples_s": [1], "metrics": {"r2": "Infinity"}})"),
       "r2"},
      {Says(R"({"outcome": "VERIFIED", "samples_s": [1]})") + "exit 4",
       "code 4"},
      {"yes >&3", "longer than 4.00 MiB"}};
  for (const auto& [script, reason] : scripts) {
    EXPECT_THAT(ReasonFor(v1::CASE_FAILED, script), HasSubstr(reason))
        << script;
  }
}

TEST_F(RoundTest, ACaseTooLargeForFreeMemoryIsUnsupportedAndNeverStarts) {
  dir_.Write("proc/meminfo", "MemAvailable: 524288 kB\n");
  (*case_.mutable_params()->mutable_fields())["n"] =
      catalog::NumberValue(0x1p30);
  EXPECT_THAT(ReasonFor(v1::CASE_UNSUPPORTED, "touch started"),
              AllOf(HasSubstr("needs 12.0 GiB"), HasSubstr("has 512 MiB")));
  EXPECT_FALSE(os::Exists(dir_.path() / "started"));
}

TEST_F(RoundTest, AWorkloadOfAnotherVersionNamesTheSideToUpgrade) {
  case_.set_workload_version(99);
  EXPECT_THAT(ReasonFor(v1::CASE_UNSUPPORTED, ""),
              HasSubstr("upgrade the agent"));
  case_.set_workload_version(0);
  EXPECT_THAT(ReasonFor(v1::CASE_UNSUPPORTED, ""),
              HasSubstr("upgrade the coordinator"));
}

}  // namespace

}  // namespace boardbench

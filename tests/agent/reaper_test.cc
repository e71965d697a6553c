// One reaper, and the many processes of a job that it runs.

#include "agent/process/reaper.h"

#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <string>

#include "agent/process/contained_process.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

class ReaperTest : public ::testing::Test {
 protected:
  process::ProcessOutcome Contain(process::Invocation invocation,
                                  Seconds timeout = Seconds(60)) {
    return process::RunContained(
               reaper_,
               {.invocation = std::move(invocation),
                .timeout = timeout,
                .output = process::ProcessRequest::Output::kKeep},
               interrupt_, MonotonicClock())
        .value();
  }

  static process::Invocation Shell(const std::string& script) {
    return {.command = {"/bin/sh", "-c", script}};
  }

  std::string OutputOf(process::Invocation invocation) {
    return Contain(std::move(invocation)).out.Text();
  }

  pid_t ReaperPid() { return std::stoi(OutputOf(Shell("echo $PPID"))); }

  process::Reaper reaper_{os::Path{BOARDBENCH_BIN_DIR} / "boardbench-reaper"};
  process::Interrupt interrupt_;
};

TEST_F(ReaperTest, ServesUntilItIsDismissed) {
  const pid_t first = ReaperPid();
  EXPECT_EQ(Contain(Shell("sleep 600"), Seconds(0.05)).end,
            process::ProcessOutcome::End::kTimeout);
  EXPECT_EQ(Contain({.command = {"/no/such/program"}}).report.start_error,
            ENOENT);
  EXPECT_EQ(ReaperPid(), first);
  reaper_.Dismiss();
  EXPECT_NE(kill(first, 0), 0);
  EXPECT_NE(ReaperPid(), first);
}

TEST_F(ReaperTest, ASignalBetweenRoundsFailsNoRound) {
  const pid_t first = ReaperPid();
  kill(first, SIGTERM);
  EXPECT_EQ(ReaperPid(), first);
  kill(first, SIGKILL);
  siginfo_t ended{};
  waitid(P_PID, first, &ended, WEXITED | WNOWAIT);
  EXPECT_EQ(OutputOf(Shell("echo again")), "again\n");
}

TEST_F(ReaperTest, AKilledReaperLeavesNothingBehindAndOtherChildrenAlone) {
  const TempDir dir;
  ReaperPid();
  ASSERT_OK_AND_ASSIGN(
      const os::Child other,
      os::Child::Spawn(os::ThroughEnv({"sleep", "600"}), {-1, -1, -1}));
  process::Invocation breeder = Shell(
      "setsid sh -c 'sleep 600 & echo $! >pid; kill -9 $0; wait' $PPID & wait");
  breeder.folder = dir.path();
  EXPECT_THAT(ErrorOf(process::RunContained(
                  reaper_, {.invocation = breeder, .timeout = Seconds(60)},
                  interrupt_, MonotonicClock())),
              ::testing::HasSubstr("supervisor was killed"));
  EXPECT_NE(kill(std::stoi(os::ReadFile(dir.path() / "pid").value()), 0), 0);
  EXPECT_EQ(waitpid(other.pid(), nullptr, WNOHANG), 0);
}

TEST_F(ReaperTest, KeepsTheTimeoutForAnAgentWhoseClockStands) {
  const process::ProcessOutcome outcome =
      process::RunContained(
          reaper_, {.invocation = Shell("sleep 600"), .timeout = Seconds(0.05)},
          interrupt_, FakeClock())
          .value();
  EXPECT_EQ(outcome.end, process::ProcessOutcome::End::kTimeout);
}

TEST_F(ReaperTest, NothingPassesFromOneProcessToTheNext) {
  const TempDir dir;
  const process::Invocation plain =
      Shell("echo \"${ONCE-unset} ${PATH:+set} $(pwd -P)\"; ls /proc/$$/fd");
  const std::string before = OutputOf(plain);
  EXPECT_THAT(before, ::testing::StartsWith("unset set "));
  EXPECT_THAT(
      OutputOf({.command = {"/usr/bin/env"},
                .folder = dir.path(),
                .environment = {{"ONCE", "a=b"}, {"PATH", {}}}}),
      ::testing::AllOf(::testing::HasSubstr("ONCE=a=b\n"),
                       ::testing::Not(::testing::HasSubstr("\nPATH="))));
  EXPECT_EQ(OutputOf(plain), before);
}

TEST_F(ReaperTest, TakesACommandLongerThanItsSocketHolds) {
  process::Invocation invocation = Shell("echo $# ${#1}");
  invocation.command.emplace_back("name");
  invocation.command.resize(invocation.command.size() + 8,
                            std::string(100'000, 'x'));
  EXPECT_EQ(OutputOf(invocation), "8 100000\n");
}

// Or a round's own work would be marked as that of other processes.
TEST_F(ReaperTest, ItsCpuTimeIsKnownWhileItLives) {
  const Seconds before = process::Reaper::CpuTimeOfAll();
  double spent_s = 0;
  for (int round = 0; round < 2; ++round) {
    const process::ReaperReport report =
        Contain(Shell("i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done"))
            .report;
    spent_s += report.user_s + report.system_s;
  }
  EXPECT_GT(spent_s, 0);
  EXPECT_GE((process::Reaper::CpuTimeOfAll() - before).count(), spent_s - 1e-5);
  reaper_.Dismiss();
  EXPECT_NEAR(process::Reaper::CpuTimeOfAll().count(), before.count(), 1e-9);
}

}  // namespace
}  // namespace boardbench

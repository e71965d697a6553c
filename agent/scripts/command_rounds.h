// Runs the cases that are users' commands, from `setup` to `cleanup`, and
// passes the others on.
#ifndef BOARDBENCH_AGENT_SCRIPTS_COMMAND_ROUNDS_H_
#define BOARDBENCH_AGENT_SCRIPTS_COMMAND_ROUNDS_H_

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "agent/process/reaper.h"
#include "agent/rounds/placement.h"
#include "agent/rounds/round_runner.h"
#include "agent/scripts/job_secrets.h"
#include "agent/scripts/launcher.h"
#include "agent/scripts/output_sender.h"
#include "agent/storage/file_cache.h"
#include "common/base/clock.h"
#include "common/os/files.h"

namespace boardbench::scripts {

class CommandRounds final : public rounds::RoundRunner {
 public:
  struct Options {
    os::Path reaper;
    // The agent's own folder.
    os::Path directory;
    // Where /proc and /sys are.
    os::Path root = "/";
    bool allowed = false;
    JobSecrets::Source secrets;
    OutputSender::Append append;
  };

  CommandRounds(Options options, RoundRunner& others,
                const storage::FileCache& files, const Clock& clock)
      : options_(std::move(options)),
        reaper_(options_.reaper),
        cores_(options_.root),
        secrets_(options_.secrets, clock),
        outputs_(options_.append),
        others_(others),
        files_(files),
        clock_(clock) {}

  // Runs the cleanups that an earlier agent did not live to run. Call before
  // the first round.
  void CleanUpLeftovers();

  rounds::RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                          const process::Interrupt& interrupt) override;
  rounds::PreparedLoad PrepareLoad(
      const v1::Case& load, const os::Path& cache_dir,
      const process::Interrupt& interrupt) override;
  void EndCase(v1::CaseFinished& end) override;
  absl::Status EndJob() override;

 private:
  // The error says why this board cannot run the case.
  absl::StatusOr<rounds::Placement> Admit(const v1::Case& job_case);
  std::optional<v1::CaseFinished> Begin(const v1::Case& job_case,
                                        const process::Interrupt& interrupt);
  // Returns why the cleanup failed, if it did.
  std::string Close(const v1::Case& job_case);
  CommandLauncher Launcher(const v1::Case& job_case);
  os::Path Home(const v1::Case& job_case) const;

  Options options_;
  process::Reaper reaper_;
  rounds::CoresOfJob cores_;
  JobSecrets secrets_;
  OutputSender outputs_;
  RoundRunner& others_;
  const storage::FileCache& files_;
  const Clock& clock_;
  // The cases that have a scratch folder, by id.
  std::map<std::string, v1::Case> open_;
};

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_COMMAND_ROUNDS_H_

// Runs one of a case's commands once, under the reaper.
#ifndef BOARDBENCH_AGENT_SCRIPTS_LAUNCHER_H_
#define BOARDBENCH_AGENT_SCRIPTS_LAUNCHER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/process/contained_process.h"
#include "agent/process/interrupt.h"
#include "common/base/clock.h"
#include "common/os/files.h"
#include "proto/event.pb.h"
#include "proto/job.pb.h"

namespace boardbench::scripts {

// A `role` is the parameter that holds the command: "command", "setup",
// "prepare" or "cleanup".
class CommandLauncher {
 public:
  // `reaper` must outlive the launcher. Commands run in `folder`.
  CommandLauncher(process::Reaper& reaper, v1::Case job_case, os::Path folder,
                  const Clock& clock);

  // With the case's environment; the timeout is left to the caller.
  absl::StatusOr<process::ProcessRequest> Request(
      const std::string& role) const;

  absl::StatusOr<process::ProcessOutcome> Run(
      const process::ProcessRequest& request,
      const process::Interrupt& interrupt) const {
    return process::RunContained(reaper_, request, interrupt, clock_);
  }

  // How the case ends if the command does not succeed within `time`. A command
  // that the case lacks succeeds.
  std::optional<v1::CaseFinished> RunUntimed(
      const std::string& role, Seconds time,
      const process::Interrupt& interrupt) const;

  const v1::Case& job_case() const { return case_; }
  const os::Path& folder() const { return folder_; }
  const Clock& clock() const { return clock_; }

 private:
  std::string SearchPath() const;
  std::vector<std::string> Words(const std::string& role) const;
  absl::StatusOr<os::Path> FindProgram(const std::string& role) const;

  process::Reaper& reaper_;
  v1::Case case_;
  os::Path folder_;
  const Clock& clock_;
};

// Absent if it exited with code 0. `timeout` is for the message.
std::optional<v1::CaseFinished> FailureOf(
    const std::string& role, const process::ProcessOutcome& process,
    Seconds timeout);

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_LAUNCHER_H_

// How a command ends.
#ifndef BOARDBENCH_COORDINATOR_CONSOLE_EXIT_CODE_H_
#define BOARDBENCH_COORDINATOR_CONSOLE_EXIT_CODE_H_

#include "absl/status/statusor.h"

namespace boardbench::console {

enum class ExitCode {
  kDone = 0,
  kFailed = 1,
  kBadInput = 2,
  kRegression = 3,
  kUndecided = 4
};

// A regression outranks a failure, and that a gate which could not tell.
inline ExitCode Graver(ExitCode a, ExitCode b) {
  for (const ExitCode code :
       {ExitCode::kRegression, ExitCode::kFailed, ExitCode::kUndecided}) {
    if (a == code || b == code) return code;
  }
  return ExitCode::kDone;
}

// An error is for main to print. InvalidArgument is the user's input, and exits
// with kBadInput.
using CommandResult = absl::StatusOr<ExitCode>;

}  // namespace boardbench::console

#endif  // BOARDBENCH_COORDINATOR_CONSOLE_EXIT_CODE_H_

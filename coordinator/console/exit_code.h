// How a command ends.
#ifndef BOARDBENCH_COORDINATOR_CONSOLE_EXIT_CODE_H_
#define BOARDBENCH_COORDINATOR_CONSOLE_EXIT_CODE_H_

#include "absl/status/statusor.h"

namespace boardbench::console {

enum class ExitCode { kDone = 0, kFailed = 1, kBadInput = 2, kRegression = 3 };

// An error is for main to print. InvalidArgument is the user's input, and exits
// with kBadInput.
using CommandResult = absl::StatusOr<ExitCode>;

}  // namespace boardbench::console

#endif  // BOARDBENCH_COORDINATOR_CONSOLE_EXIT_CODE_H_

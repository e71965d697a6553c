// Suites that the command line makes or changes for a user's command.
#ifndef BOARDBENCH_COORDINATOR_CONFIG_COMMAND_SUITE_H_
#define BOARDBENCH_COORDINATOR_CONFIG_COMMAND_SUITE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/config/command_line_case.h"
#include "coordinator/config/suite.h"

namespace boardbench {

// A suite's lines for each KEY=VALUE of --set. A value is text unless it is
// written as TOML, so that timeout=1h needs no quotes.
absl::StatusOr<std::string> KeyLines(const std::vector<std::string>& keys);

// For `boardbench run -- PROGRAM ARGUMENT...`. Its text is a suite file that
// does the same.
absl::StatusOr<Suite> CommandSuite(const CommandLineCase& given);

// For --cpu-vs-gpu: every command runs with the GPU hidden and with it in
// sight, and the GPU's launch probes are added.
absl::StatusOr<Suite> PairCpuWithGpu(const Suite& suite);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CONFIG_COMMAND_SUITE_H_

// Suites that the command line makes or changes for a user's command.
#ifndef BOARDBENCH_COORDINATOR_SUITE_COMMAND_SUITE_H_
#define BOARDBENCH_COORDINATOR_SUITE_COMMAND_SUITE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/suite/command_line_case.h"
#include "coordinator/suite/suite.h"

namespace boardbench {

// Whether one of the KEY=VALUE entries of --set has this key.
bool SetsKey(const std::vector<std::string>& keys, const std::string& name);

// Whether a file that was given as a suite is a script or a program.
bool LooksLikeProgram(const std::string& path);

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

#endif  // BOARDBENCH_COORDINATOR_SUITE_COMMAND_SUITE_H_

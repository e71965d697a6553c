// Suites that the command line makes or changes for a user's command.
#ifndef BOARDBENCH_COORDINATOR_SUITE_COMMAND_SUITE_H_
#define BOARDBENCH_COORDINATOR_SUITE_COMMAND_SUITE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/suite/command_line_case.h"
#include "coordinator/suite/suite.h"

namespace boardbench::suite {

// Whether a file that was given as a suite is a script or a program.
bool LooksLikeProgram(const std::string& path);

// For `boardbench run -- PROGRAM ARGUMENT...`.
absl::StatusOr<Suite> CommandSuite(const CommandLineCase& given);

// For --cpu-vs-gpu: every command runs with the GPU hidden and with it in
// sight, and the GPU's launch probes are added.
absl::StatusOr<Suite> PairCpuWithGpu(const Suite& suite);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_COMMAND_SUITE_H_

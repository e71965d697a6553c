// Whether a job is well formed, and whether this board can run a case.
#ifndef BOARDBENCH_AGENT_ROUNDS_ADMISSION_H_
#define BOARDBENCH_AGENT_ROUNDS_ADMISSION_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "common/os/files.h"
#include "proto/job.pb.h"

namespace boardbench::rounds {

inline constexpr size_t kMaxOwnerBytes = 256;
// Of lists and tables in a case's parameters.
inline constexpr int kMaxNesting = 16;

// What must hold before a job enters the queue.
absl::Status CheckJob(const v1::Job& job);

// Why the case cannot run here now, if so. Free memory changes, so ask before
// every round.
std::optional<std::string> WhyUnsupported(const v1::Case& job_case,
                                          const os::Path& root);

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_ADMISSION_H_

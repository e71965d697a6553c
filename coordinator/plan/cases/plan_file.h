// The files that a job's devices are sent.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_PLAN_FILE_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_PLAN_FILE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "proto/job.pb.h"

namespace boardbench::cases {

// Held in memory or, since a model may be larger than that, read as it is sent.
struct PlanFile {
  uint64_t size = 0;
  std::string content;
  // Empty if it is in `content`.
  os::Path path;

  // Up to `most` bytes; fewer only at the end.
  absl::StatusOr<std::string> Read(uint64_t offset, size_t most) const;
};

// By SHA-256.
using PlanFiles = std::map<std::string, PlanFile>;

v1::FileRef AddContent(std::string content, PlanFiles& files);

// Reads the file once, in pieces, for its digest.
absl::StatusOr<v1::FileRef> AddFile(const os::Path& path, PlanFiles& files);

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_PLAN_FILE_H_

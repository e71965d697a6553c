// The files that a job's devices are sent.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_PLAN_FILE_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_PLAN_FILE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "common/pki/sha256.h"
#include "proto/job.pb.h"

namespace boardbench::cases {

// Held in memory or, since a model may be larger than that, read as it is sent.
struct PlanFile {
  uint64_t size = 0;
  std::string content;
  // A user's file.
  os::Path path;
  // One of our own, which has no name.
  std::shared_ptr<const os::Fd> spooled;

  // Up to `most` bytes; fewer only at the end.
  absl::StatusOr<std::string> Read(uint64_t offset, size_t most) const;
};

// By SHA-256.
using PlanFiles = std::map<std::string, PlanFile>;

v1::FileRef AddContent(std::string content, PlanFiles& files);

// Reads the file once, in pieces, for its digest.
absl::StatusOr<v1::FileRef> AddFile(const os::Path& path, PlanFiles& files);

// Content that is made piece by piece. If it grows large it moves to a file
// under TMPDIR, which goes with the process however that ends.
class Spool {
 public:
  absl::Status Append(std::string_view bytes);
  v1::FileRef AddTo(PlanFiles& files) &&;

 private:
  PlanFile file_;
  pki::Sha256 hash_;
};

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_PLAN_FILE_H_

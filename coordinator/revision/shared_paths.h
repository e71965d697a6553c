// What a case reaches by an absolute path, which both sides of a pair share.
#ifndef BOARDBENCH_COORDINATOR_REVISION_SHARED_PATHS_H_
#define BOARDBENCH_COORDINATOR_REVISION_SHARED_PATHS_H_

#include <set>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/revision/checkout.h"
#include "proto/job.pb.h"

namespace boardbench::revision {

// Those in its commands and variables. A pattern stands for its folder.
std::set<std::string> AbsolutePathsIn(const v1::Case& job_case);

absl::Status CheckNoChangeIsShared(const Checkout& checkout,
                                   const v1::Job& job);

// The files in those folders that the commit lacks. Refuses any but recordings
// and records that git ignores. `checkout` must have the folders. `lab` is not
// looked into.
absl::StatusOr<std::set<os::Path>> FindSharedData(const Checkout& checkout,
                                                  const v1::Job& job,
                                                  const os::Path& lab);

}  // namespace boardbench::revision

#endif  // BOARDBENCH_COORDINATOR_REVISION_SHARED_PATHS_H_

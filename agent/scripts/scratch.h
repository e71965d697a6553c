// The folder in which a case's commands run.
#ifndef BOARDBENCH_AGENT_SCRIPTS_SCRATCH_H_
#define BOARDBENCH_AGENT_SCRIPTS_SCRATCH_H_

#include "absl/status/status.h"
#include "agent/storage/file_cache.h"
#include "common/os/files.h"
#include "proto/job.pb.h"

namespace boardbench::scripts {

// Makes `folder` afresh, with copies of the case's files: a command may change
// them, and the cache must stay true.
absl::Status FillScratch(const v1::Case& job_case,
                         const storage::FileCache& files,
                         const os::Path& folder);

// Call before a run, to tell what it writes from what was there. The file
// stays, since the command may read it.
void MarkUnwritten(const os::Path& path);

// An error if the run did not write it. `name` is relative to `folder`.
absl::StatusOr<std::string> ReadWritten(const os::Path& folder,
                                        const std::string& name);

}  // namespace boardbench::scripts

#endif  // BOARDBENCH_AGENT_SCRIPTS_SCRATCH_H_

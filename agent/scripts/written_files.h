// Tells the files that one run of a command wrote from those that were there.
#ifndef BOARDBENCH_AGENT_SCRIPTS_WRITTEN_FILES_H_
#define BOARDBENCH_AGENT_SCRIPTS_WRITTEN_FILES_H_

#include <string>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench {

// Call before the run. The file stays, since the command may read it.
void MarkUnwritten(const Path& path);

// An error if the run did not write it. `name` is relative to `folder`.
absl::StatusOr<std::string> ReadWritten(const Path& folder,
                                        const std::string& name);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_SCRIPTS_WRITTEN_FILES_H_

// Files that hold credentials, and so go to a device only when a case names
// them.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CREDENTIAL_FILES_H_
#define BOARDBENCH_COORDINATOR_PLAN_CREDENTIAL_FILES_H_

#include "common/files.h"

namespace boardbench {

// By its name or that of a folder in `path`, by where a link leads, or by how
// it begins. `path` is relative to `directory`, whose own names do not count.
bool HoldsCredentials(const Path& directory, const Path& path);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_PLAN_CREDENTIAL_FILES_H_

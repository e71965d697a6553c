// A new file or folder survives a power cut only once its parent is synced.
#ifndef BOARDBENCH_COMMON_OS_FOLDER_SYNC_H_
#define BOARDBENCH_COMMON_OS_FOLDER_SYNC_H_

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench::os {

absl::Status SyncFolder(const Path& directory);

// Syncs that many of the folders above `path`, as far as this user may.
void SyncParents(const Path& path, int levels);

}  // namespace boardbench::os

#endif  // BOARDBENCH_COMMON_OS_FOLDER_SYNC_H_

#include "common/os/folder_sync.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "common/base/status_macros.h"

namespace boardbench::os {

absl::Status SyncFolder(const Path& directory) {
  ASSIGN_OR_RETURN(const Fd fd, OpenFile(directory.empty() ? "." : directory,
                                         O_RDONLY | O_DIRECTORY));
  // Some network file systems cannot sync a folder.
  if (fsync(fd.get()) != 0 && errno != EINVAL)
    return FileError("sync", directory);
  return absl::OkStatus();
}

void SyncParents(const Path& path, int levels) {
  Path parent = path;
  for (int level = 0; level < levels; ++level) {
    parent = parent.parent_path();
    SyncFolder(parent).IgnoreError();
  }
}

}  // namespace boardbench::os

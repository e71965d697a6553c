#include "coordinator/lab/user_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <system_error>

#include "common/status_macros.h"

namespace boardbench {

absl::Status WriteUserFile(const Path& path, std::string_view bytes) {
  struct stat existing {};
  if (stat(path.c_str(), &existing) != 0) {
    RETURN_IF_ERROR(MakeDirectories(path.parent_path()));
    return WriteFileAtomically(path, bytes);
  }
  std::error_code error;
  const Path target = std::filesystem::canonical(path, error);
  if (S_ISREG(existing.st_mode) && !error) {
    return WriteFileAtomically(target, bytes, existing.st_mode & ALLPERMS);
  }
  ASSIGN_OR_RETURN(const Fd fd, OpenFile(path, O_WRONLY));
  return WriteAll(fd.get(), bytes, path);
}

}  // namespace boardbench

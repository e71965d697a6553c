#include "agent/board_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace boardbench {

Path BoardLockPath() {
  const char* chosen = std::getenv("BOARDBENCH_BOARD_LOCK");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  // By the folder's mode rather than our own access, so that root and other
  // users choose the same file.
  struct stat folder {};
  const bool open_to_all =
      stat("/run/lock", &folder) == 0 && (folder.st_mode & S_IWOTH) != 0;
  return Path(open_to_all ? "/run/lock" : "/tmp") / "boardbench.lock";
}

absl::StatusOr<Fd> TryLockBoard(const Path& path) {
  constexpr int kFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t kReadableByAll = 0444;
  // In a shared folder, a plain O_CREAT is refused on another user's file.
  Fd fd(open(path.c_str(), kFlags | O_RDWR | O_CREAT | O_EXCL, kReadableByAll));
  if (fd.valid()) {
    fchmod(fd.get(), kReadableByAll);
  } else if (errno == EEXIST || Exists(path)) {
    // NFS locks only a file that is open for writing; elsewhere reading will
    // do.
    fd = Fd(open(path.c_str(), kFlags | O_RDWR));
    if (!fd.valid()) fd = Fd(open(path.c_str(), kFlags | O_RDONLY));
  }
  if (!fd.valid()) {
    return absl::FailedPreconditionError(absl::StrCat(
        FileError("open the board's lock", path).message(),
        "; set BOARDBENCH_BOARD_LOCK to a file that this host's agents share"));
  }
  if (flock(fd.get(), LOCK_EX | LOCK_NB) != 0) {
    return errno == EWOULDBLOCK
               ? absl::UnavailableError("another agent is measuring")
               : FileError("lock", path);
  }
  return fd;
}

}  // namespace boardbench

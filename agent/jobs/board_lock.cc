#include "agent/jobs/board_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench::jobs {
namespace {

constexpr int kFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
constexpr size_t kLongestName = 256;

// The name is a courtesy, so failures are passed over. In a shared folder, the
// lock might be a link to someone's file.
bool WriteName(const os::Fd& lock, const std::string& name) {
  struct stat file {};
  return fstat(lock.get(), &file) == 0 && file.st_nlink == 1 &&
         ftruncate(lock.get(), 0) == 0 &&
         pwrite(lock.get(), name.data(), name.size(), 0) >= 0;
}

}  // namespace

absl::StatusOr<os::Fd> TryLockBoard(const os::Path& path, mode_t mode) {
  // In a shared folder, a plain O_CREAT is refused on another user's file.
  os::Fd fd(open(path.c_str(), kFlags | O_RDWR | O_CREAT | O_EXCL, mode));
  if (fd.valid()) {
    fchmod(fd.get(), mode);
  } else if (errno == EEXIST || os::Exists(path)) {
    // NFS locks only a file that is open for writing; elsewhere reading will
    // do.
    fd = os::Fd(open(path.c_str(), kFlags | O_RDWR));
    if (!fd.valid()) fd = os::Fd(open(path.c_str(), kFlags | O_RDONLY));
  }
  if (!fd.valid()) {
    return absl::FailedPreconditionError(absl::StrCat(
        os::FileError("open the board's lock", path).message(),
        "; set BOARDBENCH_BOARD_LOCK to a file that this host's agents share"));
  }
  if (flock(fd.get(), LOCK_EX | LOCK_NB) != 0) {
    return errno == EWOULDBLOCK
               ? absl::UnavailableError("another agent is measuring")
               : os::FileError("lock", path);
  }
  return fd;
}

HeldBoard::HeldBoard(os::Fd lock, const std::string& owner)
    : lock_(std::move(lock)) {
  if (lock_.valid()) WriteName(lock_, owner);
}

HeldBoard::~HeldBoard() {
  if (lock_.valid()) WriteName(lock_, "");
}

std::string BoardHolder(const os::Path& path) {
  const os::Fd fd(open(path.c_str(), kFlags | O_RDONLY));
  const std::string name =
      os::ReadAt(fd.get(), 0, kLongestName, path).value_or("");
  // An agent that was killed leaves its name.
  if (name.empty() || flock(fd.get(), LOCK_SH | LOCK_NB) == 0) return "";
  return ValidUtf8(name);
}

}  // namespace boardbench::jobs

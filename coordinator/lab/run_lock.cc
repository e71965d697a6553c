#include "coordinator/lab/run_lock.h"

#include <fcntl.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/pki/sha256.h"

namespace boardbench::lab {
namespace {

constexpr char kFileName[] = "runs.lock";

absl::StatusOr<os::Fd> OpenLocks(const os::Path& lab) {
  constexpr mode_t kAsUmaskAllows = 0666;
  return os::OpenFile(lab / kFileName, O_RDWR | O_CREAT, kAsUmaskAllows);
}

off_t PlaceOf(const std::string& run_id) {
  constexpr size_t kHexDigits = 2 * sizeof(off_t) - 1;
  return 2 * static_cast<off_t>(std::stoll(
                 pki::Sha256Of(run_id).substr(0, kHexDigits), nullptr, 16));
}

struct flock Byte(off_t place, decltype(flock::l_type) type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
}

bool IsLocked(const os::Fd& file, off_t place) {
  struct flock byte = Byte(place, F_WRLCK);
  return fcntl(file.get(), F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

}  // namespace

absl::StatusOr<RunLock> RunLock::Take(const os::Path& lab,
                                      const std::string& run_id) {
  ASSIGN_OR_RETURN(os::Fd file, OpenLocks(lab));
  const off_t place = PlaceOf(run_id);
  struct flock byte = Byte(place, F_WRLCK);
  if (fcntl(file.get(), F_OFD_SETLK, &byte) == 0)
    return RunLock(std::move(file), place);
  if (errno != EAGAIN && errno != EACCES)
    return os::FileError("lock", lab / kFileName);
  return absl::UnavailableError(
      absl::StrCat("another boardbench is following run ", run_id,
                   "; wait for it to end, or see what is stored so far with "
                   "`boardbench report ",
                   run_id, "`"));
}

absl::StatusOr<RunLock> RunLock::TakeOver(const os::Path& lab,
                                          const std::string& run_id,
                                          Seconds patience) {
  ASSIGN_OR_RETURN(const os::Fd request, OpenLocks(lab));
  struct flock byte = Byte(PlaceOf(run_id) + 1, F_RDLCK);
  if (fcntl(request.get(), F_OFD_SETLK, &byte) != 0)
    return os::FileError("lock", lab / kFileName);
  const Instant end = After(MonotonicClock().Now(), patience);
  while (true) {
    absl::StatusOr<RunLock> lock = Take(lab, run_id);
    if (!absl::IsUnavailable(lock.status()) || MonotonicClock().Now() >= end)
      return lock;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool RunLock::IsHeld(const os::Path& lab, const std::string& run_id) {
  const absl::StatusOr<os::Fd> file = os::OpenFile(lab / kFileName, O_RDONLY);
  return file.ok() && IsLocked(*file, PlaceOf(run_id));
}

bool RunLock::CancelRequested() const { return IsLocked(file_, place_ + 1); }

}  // namespace boardbench::lab

#include "common/rpc/board_line.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

namespace boardbench::rpc {
namespace {

constexpr int kFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
// F_OFD_GETLK and F_OFD_SETLK, which the oldest supported glibc does not name.
constexpr int kGetLock = 36;
constexpr int kSetLock = 37;
constexpr mode_t kOpenToAll = 0666;
constexpr double kLongestSilenceS = 5;

struct Slot {
  double arrived_s = 0;
  double shown_s = 0;
  uint32_t size = 0;
  // A QueuedJob.
  char job[1004] = {};
};
constexpr off_t kSlotBytes = 1024;
constexpr off_t kLineBytes = 1024 * kSlotBytes;
static_assert(sizeof(Slot) == kSlotBytes);

// Sorts the running job first. The offset settles a tie.
using Place = std::tuple<bool, double, off_t>;

os::Path LinePath(os::Path board_lock) { return board_lock += ".line"; }

struct flock SlotLock(off_t offset) {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  lock.l_start = offset;
  lock.l_len = kSlotBytes;
  return lock;
}

os::Fd OpenToWrite(const os::Path& path) {
  // In a shared folder, a plain O_CREAT is refused on another user's file.
  os::Fd fd(open(path.c_str(), kFlags | O_RDWR | O_CREAT | O_EXCL, kOpenToAll));
  if (fd.valid()) {
    fchmod(fd.get(), kOpenToAll);
    return fd;
  }
  fd = os::Fd(open(path.c_str(), kFlags | O_RDWR));
  // It might be a link to someone's file.
  struct stat file {};
  if (fstat(fd.get(), &file) != 0 || !S_ISREG(file.st_mode) ||
      file.st_nlink != 1) {
    fd.Close();
  }
  return fd;
}

void CountDown(v1::QueuedJob& job, double passed_s) {
  if (job.has_deadline_in_s())
    job.set_deadline_in_s(std::max(0.0, job.deadline_in_s() - passed_s));
}

std::map<Place, v1::QueuedJob> ReadPlaces(const os::Path& path,
                                          const Clock& clock) {
  std::map<Place, v1::QueuedJob> places;
  const os::Fd fd(open(path.c_str(), kFlags | O_RDONLY));
  Slot slot;
  for (off_t offset = 0;
       offset < kLineBytes &&
       pread(fd.get(), &slot, sizeof slot, offset) == kSlotBytes;
       offset += kSlotBytes) {
    struct flock lock = SlotLock(offset);
    v1::QueuedJob job;
    if (fcntl(fd.get(), kGetLock, &lock) != 0 || lock.l_type == F_UNLCK ||
        slot.size == 0 || slot.size > sizeof slot.job ||
        !std::isfinite(slot.arrived_s) || !std::isfinite(slot.shown_s) ||
        !job.ParseFromArray(slot.job, static_cast<int>(slot.size))) {
      continue;
    }
    const double silent_s = SecondsSinceBoot(clock.Now()) - slot.shown_s;
    const bool waits = job.state() != v1::Progress::RUNNING;
    if (waits && std::abs(silent_s) > kLongestSilenceS) continue;
    CountDown(job, silent_s);
    places[{waits, slot.arrived_s, offset}] = std::move(job);
  }
  return places;
}

}  // namespace

os::Path BoardLockPath() {
  const char* chosen = std::getenv("BOARDBENCH_BOARD_LOCK");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  // By the folder's mode rather than our own access, so that root and other
  // users choose the same file.
  struct stat folder {};
  const bool open_to_all =
      stat("/run/lock", &folder) == 0 && (folder.st_mode & S_IWOTH) != 0;
  return os::Path(open_to_all ? "/run/lock" : "/tmp") / "boardbench.lock";
}

std::vector<v1::QueuedJob> ReadBoardLine(const os::Path& board_lock,
                                         const Clock& clock) {
  std::vector<v1::QueuedJob> line;
  for (auto& [place, job] : ReadPlaces(LinePath(board_lock), clock))
    line.push_back(std::move(job));
  return line;
}

BoardTicket::BoardTicket(const os::Path& board_lock, const Clock& clock)
    : path_(LinePath(board_lock)),
      clock_(clock),
      arrived_s_(SecondsSinceBoot(clock.Now())),
      file_(OpenToWrite(path_)) {
  for (off_t offset = 0; file_.valid() && offset < kLineBytes;
       offset += kSlotBytes) {
    struct flock lock = SlotLock(offset);
    if (fcntl(file_.get(), kSetLock, &lock) != 0) continue;
    offset_ = offset;
    // The slot still describes its last job.
    Show({});
    break;
  }
}

void BoardTicket::Show(const v1::QueuedJob& job) const {
  Slot slot{.arrived_s = arrived_s_, .shown_s = SecondsSinceBoot(clock_.Now())};
  if (offset_ < 0 || !job.SerializeToArray(slot.job, sizeof slot.job)) return;
  slot.size = static_cast<uint32_t>(job.ByteSizeLong());
  std::ignore = pwrite(file_.get(), &slot, sizeof slot, offset_);
}

std::vector<v1::QueuedJob> BoardTicket::Ahead() const {
  std::vector<v1::QueuedJob> ahead;
  for (auto& [place, job] : ReadPlaces(path_, clock_)) {
    if (place < Place(true, arrived_s_, offset_))
      ahead.push_back(std::move(job));
  }
  return ahead;
}

}  // namespace boardbench::rpc

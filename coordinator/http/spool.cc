#include "coordinator/http/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace boardbench::http {
namespace {

constexpr size_t kPieceBytes = 32 << 10;
constexpr char kSpoolName[] = "a temporary file";

}  // namespace

void Spool::Append(std::string_view piece) {
  if (!status_.ok()) return;
  tail_ += piece;
  if (tail_.size() > kPieceBytes) status_ = MoveTailToDisk();
}

void Spool::Clear() { *this = Spool(); }

absl::Status Spool::MoveTailToDisk() {
  if (!file_.valid()) {
    // /tmp is often memory.
    const char* chosen = std::getenv("TMPDIR");
    const os::Path folder =
        chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
    std::string name = folder / "boardbench-XXXXXX";
    file_ = os::Fd(mkostemp(name.data(), O_CLOEXEC));
    if (!file_.valid()) return os::FileError("make a file in", folder);
    unlink(name.c_str());
  }
  absl::Status written = os::WriteAll(file_.get(), tail_, kSpoolName);
  bytes_on_disk_ += tail_.size();
  std::string().swap(tail_);
  return written;
}

absl::StatusOr<std::string> Spool::Read(size_t offset) const {
  if (offset >= bytes_on_disk_) return tail_.substr(offset - bytes_on_disk_);
  return os::ReadAt(file_.get(), offset, kPieceBytes, kSpoolName);
}

}  // namespace boardbench::http

#include "agent/storage/upload.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "agent/storage/disk.h"
#include "common/base/status_macros.h"
#include "common/os/folder_sync.h"

namespace boardbench::storage {

Upload::~Upload() {
  if (!part_.valid()) return;
  const MutexLock lock(room_.writing);
  room_.Release(path_.filename());
}

absl::Status Upload::Append(std::string_view chunk) {
  {
    const MutexLock lock(room_.writing);
    const uint64_t end = received_ + chunk.size();
    if (end > size_) return Discard("the file is longer than was announced");
    const uint64_t written = lseek(part_.get(), 0, SEEK_END);
    if (written < received_)
      return Discard("part of the file was deleted as it arrived");
    if (written < end) {
      RETURN_IF_ERROR(ExplainFullDisk(os::WriteAll(
          part_.get(), chunk.substr(written - received_), PartOf(path_))));
    }
    received_ = end;
  }
  return HashReceived();
}

absl::Status Upload::HashReceived() {
  const uint64_t begin = std::exchange(hashed_, received_);
  return hash_.UpdateFromFile(part_.get(), begin, received_, PartOf(path_));
}

absl::Status Upload::Finish() {
  if (received_ < size_)
    return absl::AbortedError("the upload ended before the file did");
  RETURN_IF_ERROR(HashReceived());
  if (fsync(part_.get()) != 0)
    return ExplainFullDisk(os::FileError("write", path_));
  {
    const MutexLock lock(room_.writing);
    if (hash_.Finish() != path_.filename().string() ||
        lseek(part_.get(), 0, SEEK_END) != static_cast<off_t>(received_)) {
      return Discard(
          "the file that arrived does not have the announced size and SHA-256");
    }
    if (!OwnsPart()) {
      return os::Exists(path_)
                 ? absl::OkStatus()
                 : absl::AbortedError("another upload of the file went wrong");
    }
    if (rename(PartOf(path_).c_str(), path_.c_str()) != 0) {
      return ExplainFullDisk(os::FileError("write", path_));
    }
    checks_.NoteSound(path_);
  }
  return os::SyncFolder(path_.parent_path());
}

bool Upload::OwnsPart() const {
  struct stat ours {};
  struct stat named {};
  return fstat(part_.get(), &ours) == 0 &&
         stat(PartOf(path_).c_str(), &named) == 0 &&
         ours.st_ino == named.st_ino;
}

absl::Status Upload::Discard(const char* fault) const {
  if (OwnsPart()) unlink(PartOf(path_).c_str());
  return absl::DataLossError(fault);
}

}  // namespace boardbench::storage

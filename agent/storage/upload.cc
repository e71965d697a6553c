// How a file enters the cache.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "agent/storage/disk.h"
#include "agent/storage/file_cache.h"
#include "common/base/status_macros.h"
#include "common/os/folder_sync.h"

namespace boardbench {

absl::Status HashRange(int fd, uint64_t begin, uint64_t end, const Path& path,
                       Sha256& hash) {
  constexpr uint64_t kStep = 1 << 16;
  for (; begin < end; begin += kStep) {
    ASSIGN_OR_RETURN(const std::string bytes,
                     ReadAt(fd, begin, std::min(kStep, end - begin), path));
    hash.Update(bytes);
  }
  return absl::OkStatus();
}

Upload::Upload(Upload&& other) noexcept
    : cache_(std::exchange(other.cache_, nullptr)),
      expected_(std::move(other.expected_)),
      part_(std::move(other.part_)),
      hash_(std::move(other.hash_)),
      received_(other.received_),
      hashed_(other.hashed_) {}

Upload::~Upload() {
  if (cache_ == nullptr) return;
  const std::lock_guard lock(cache_->writing_);
  cache_->arriving_.erase(cache_->arriving_.find(expected_.sha256()));
}

absl::Status Upload::Append(std::string_view chunk) {
  {
    const std::lock_guard lock(cache_->writing_);
    const uint64_t end = received_ + chunk.size();
    if (end > expected_.size_bytes())
      return Discard("the file is longer than was announced");
    const uint64_t written = lseek(part_.get(), 0, SEEK_END);
    if (written < received_)
      return Discard("part of the file was deleted as it arrived");
    if (written < end) {
      RETURN_IF_ERROR(ExplainFullDisk(
          WriteAll(part_.get(), chunk.substr(written - received_),
                   cache_->PartOf(expected_))));
    }
    received_ = end;
  }
  return HashReceived();
}

absl::Status Upload::HashReceived() {
  return HashRange(part_.get(), std::exchange(hashed_, received_), received_,
                   cache_->PartOf(expected_), hash_);
}

absl::Status Upload::Finish() {
  if (received_ < expected_.size_bytes())
    return absl::AbortedError("the upload ended before the file did");
  RETURN_IF_ERROR(HashReceived());
  const Path path = cache_->PathOf(expected_);
  if (fsync(part_.get()) != 0) return ExplainFullDisk(FileError("write", path));
  {
    const std::lock_guard lock(cache_->writing_);
    if (hash_.Finish() != expected_.sha256() ||
        lseek(part_.get(), 0, SEEK_END) != static_cast<off_t>(received_)) {
      return Discard(
          "the file that arrived does not have the announced size and SHA-256");
    }
    if (!OwnsPart()) {
      return Exists(path)
                 ? absl::OkStatus()
                 : absl::AbortedError("another upload of the file went wrong");
    }
    if (rename(cache_->PartOf(expected_).c_str(), path.c_str()) != 0) {
      return ExplainFullDisk(FileError("write", path));
    }
    const std::lock_guard checks(cache_->checks_mutex_);
    cache_->checks_[expected_.sha256()] = {FileCache::StampOf(path),
                                           MonotonicClock().Now()};
  }
  return SyncFolder(cache_->directory_);
}

bool Upload::OwnsPart() const {
  struct stat ours {};
  return fstat(part_.get(), &ours) == 0 &&
         ours.st_ino ==
             std::get<0>(FileCache::StampOf(cache_->PartOf(expected_)));
}

absl::Status Upload::Discard(const char* fault) const {
  if (OwnsPart()) unlink(cache_->PartOf(expected_).c_str());
  return absl::DataLossError(fault);
}

}  // namespace boardbench

#include "agent/jobs/storage.h"

#include <utility>

#include "agent/storage/disk.h"
#include "common/base/status_macros.h"

namespace boardbench::jobs {

absl::StatusOr<std::unique_ptr<Storage>> Storage::Open(
    const os::Path& directory, const StorageOptions& options,
    queue::MomentSource now) {
  std::unique_ptr<Storage> storage(new Storage);
  Storage* const self = storage.get();
  self->build_cache_ = std::filesystem::absolute(
      options.build_cache.value_or(directory / "build-cache"));
  self->max_build_cache_bytes_ = options.max_build_cache_bytes;
  // On a full disk, an agent that is new to the folder must still start.
  if (!os::MakeDirectories(self->build_cache_, 0700).ok())
    self->build_cache_.clear();
  // Before the journal opens, which syncs the agent's folder.
  RETURN_IF_ERROR(os::MakeDirectories(directory / "files"));
  ASSIGN_OR_RETURN(
      self->queue_,
      queue::JobQueue::Open(directory / "journal",
                            {.max_journal_bytes = options.max_journal_bytes,
                             .now = std::move(now),
                             .free_disk = [self] { self->FreeDisk(); }}));
  ASSIGN_OR_RETURN(
      self->files_,
      storage::FileCache::Open(
          directory / "files",
          {.max_bytes = options.max_file_cache_bytes,
           .grows = options.file_cache_grows,
           .in_use = [self] { return self->queue_->feed().FilesInUse(); }}));
  return storage;
}

void Storage::TrimBuildCache() const {
  storage::TrimFolder(build_cache_, max_build_cache_bytes_);
}

void Storage::FreeDisk() {
  // While the queue opens, it is not known which files are in use.
  if (files_ == nullptr) return;
  files_->room().Clear();
  if (storage::SpareBytes(build_cache_) == 0)
    storage::TrimFolder(build_cache_, 0);
}

}  // namespace boardbench::jobs

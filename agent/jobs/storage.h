// All that the agent keeps in its folder, and what gives way when room is
// short.
#ifndef BOARDBENCH_AGENT_JOBS_STORAGE_H_
#define BOARDBENCH_AGENT_JOBS_STORAGE_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "agent/queue/job_queue.h"
#include "agent/queue/moment.h"
#include "agent/storage/file_cache.h"
#include "common/os/files.h"

namespace boardbench::jobs {

struct StorageOptions {
  uint64_t max_file_cache_bytes = storage::kDefaultFileCacheBytes;
  // As in CacheOptions. Not if the agent's owner has set the cap.
  bool file_cache_grows = true;
  uint64_t max_build_cache_bytes = uint64_t{2} << 30;
  uint64_t max_journal_bytes = queue::kDefaultJournalBytes;
  uint64_t max_scratch_bytes = uint64_t{20} << 30;
  // In place of one in the agent's folder.
  std::optional<os::Path> build_cache;
};

class Storage {
 public:
  static absl::StatusOr<std::unique_ptr<Storage>> Open(
      const os::Path& directory, const StorageOptions& options,
      queue::MomentSource now);

  queue::JobQueue& queue() { return *queue_; }
  storage::FileCache& files() { return *files_; }
  const os::Path& build_cache() const { return build_cache_; }

  // Between jobs.
  void TrimBuildCache() const;

 private:
  Storage() = default;

  // Deletes what can be sent or built again, for the journal's sake.
  void FreeDisk();

  os::Path build_cache_;
  uint64_t max_build_cache_bytes_ = 0;
  std::unique_ptr<queue::JobQueue> queue_;
  std::unique_ptr<storage::FileCache> files_;
};

}  // namespace boardbench::jobs

#endif  // BOARDBENCH_AGENT_JOBS_STORAGE_H_

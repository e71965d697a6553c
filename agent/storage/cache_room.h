// Keeps the file cache under its cap. Files used longest ago make room.
#ifndef BOARDBENCH_AGENT_STORAGE_CACHE_ROOM_H_
#define BOARDBENCH_AGENT_STORAGE_CACHE_ROOM_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "agent/storage/disk.h"
#include "agent/storage/file_checks.h"
#include "common/base/mutex.h"
#include "common/os/files.h"

namespace boardbench::storage {

inline constexpr uint64_t kDefaultFileCacheBytes = uint64_t{10} << 30;

struct CacheOptions {
  uint64_t max_bytes = kDefaultFileCacheBytes;
  // Files that do not fit under the cap raise it, so that only the disk can
  // refuse them.
  bool grows = false;
  // The digests of files that must stay.
  std::function<std::set<std::string>()> in_use = [] {
    return std::set<std::string>();
  };
};

// Thread-safe.
class CacheRoom {
 public:
  // Deletes what is over the cap, which may have been lowered.
  CacheRoom(os::Path directory, CacheOptions options, FileChecks& checks);

  // Held to change the folder.
  Mutex writing;

  // Whether a job's files, as sizes by digest, can all be there at once.
  // Otherwise each upload would only push out the one before.
  absl::Status Check(const std::map<std::string, uint64_t>& files)
      ABSL_LOCKS_EXCLUDED(writing);
  absl::Status CheckFits(uint64_t bytes) const;

  // Makes room for the rest of a file, and keeps it until Release.
  absl::Status Reserve(const std::string& digest, uint64_t size,
                       uint64_t received)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(writing);
  void Release(const std::string& digest)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(writing);

  // The order in which files make room may have changed.
  void NoteUse() { tally_is_stale_ = true; }
  // Deletes the files that are neither in use nor arriving.
  void Clear() ABSL_LOCKS_EXCLUDED(writing);

 private:
  // The folder is listed once for a job's uploads, not once for each.
  struct Tally {
    uint64_t bytes = 0;
    // Those used longest ago come first.
    std::deque<DiskItem> idle;
    bool has_grown = false;
  };

  absl::Status FullOfNeededFiles() const;
  absl::Status CheckDisk(uint64_t bytes, uint64_t freeable) const;
  bool HasRoomFor(uint64_t bytes) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(writing) {
    return tally_.bytes + bytes <= cap_;
  }
  // These spare the file with the given digest. MakeRoom and Evict return
  // whether `bytes` more now fit under the cap.
  bool MakeRoom(uint64_t bytes, const std::string& digest)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(writing);
  void TakeTally(const std::string& wanted)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(writing);
  bool Evict(uint64_t bytes, const std::string& wanted)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(writing);

  const os::Path directory_;
  const CacheOptions options_;
  FileChecks& checks_;
  uint64_t cap_ ABSL_GUARDED_BY(writing) = options_.max_bytes;
  // Digests, with their files' sizes.
  std::multimap<std::string, uint64_t> arriving_ ABSL_GUARDED_BY(writing);
  Tally tally_ ABSL_GUARDED_BY(writing);
  std::atomic<bool> tally_is_stale_ = true;
};

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_CACHE_ROOM_H_

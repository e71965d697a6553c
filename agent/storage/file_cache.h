// Files that coordinators sent, each under its SHA-256, and as SHA-256.part
// while it is on its way. Those used longest ago make room for new ones.
#ifndef BOARDBENCH_AGENT_STORAGE_FILE_CACHE_H_
#define BOARDBENCH_AGENT_STORAGE_FILE_CACHE_H_

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/storage/disk.h"
#include "common/base/clock.h"
#include "common/os/files.h"
#include "common/pki/sha256.h"
#include "proto/job.pb.h"

namespace boardbench {

inline constexpr uint64_t kDefaultFileCacheBytes = uint64_t{10} << 30;

class Upload;

// Thread-safe.
class FileCache {
 public:
  struct Options {
    uint64_t max_bytes = kDefaultFileCacheBytes;
    // The digests of files that must stay.
    std::function<std::set<std::string>()> in_use;
  };

  static absl::StatusOr<std::unique_ptr<FileCache>> Open(const Path& directory,
                                                         Options options);

  // Reads the file only if it has changed since it was last found sound. A
  // damaged one is deleted. False for a malformed reference too.
  bool Has(const v1::FileRef& file) const;

  // As Has, for a coordinator that could send the file again. It also looks for
  // the damage that leaves a file's dates alone, and counts as a use.
  bool Offer(const v1::FileRef& file) const;

  // For a file that the cache has.
  Path PathOf(const v1::FileRef& file) const;

  // What a broken upload left.
  uint64_t ReceivedBytes(const v1::FileRef& file) const;

  // Whether a job's files, as sizes by digest, can all be there at once.
  // Otherwise each upload would only push out the one before.
  absl::Status CheckRoom(const std::map<std::string, uint64_t>& files) const;

  // The upload must not outlive the cache.
  absl::StatusOr<Upload> BeginUpload(const v1::FileRef& file, uint64_t offset);

  // Deletes the files that are neither in use nor arriving.
  void Clear();

 private:
  friend class Upload;

  // Inode, size, and time of the last change, which nobody can set back.
  using Stamp = std::tuple<ino_t, off_t, int64_t, int64_t>;
  struct Check {
    Stamp stamp;
    Instant at;
  };

  // The folder is listed once for a job's uploads, not once for each.
  struct Tally {
    uint64_t bytes = 0;
    // Those used longest ago come first.
    std::deque<DiskItem> idle;
    bool has_grown = false;
  };

  FileCache(Path directory, Options options)
      : directory_(std::move(directory)), options_(std::move(options)) {}

  static Stamp StampOf(const Path& path);
  absl::Status CheckFits(uint64_t bytes) const;
  absl::Status FullOfNeededFiles() const;
  absl::Status CheckDisk(uint64_t bytes, uint64_t freeable) const;
  Path PartOf(const v1::FileRef& file) const;
  bool IsSound(const v1::FileRef& file, Seconds trust_for) const;
  bool WasChecked(const v1::FileRef& file, Seconds within) const;
  std::set<std::string> InUse() const;
  // These need `writing_`, and spare the file with the given digest. MakeRoom
  // and Evict return whether `bytes` more now fit under the cap.
  bool MakeRoom(uint64_t bytes, const std::string& digest);
  void TakeTally(const std::string& wanted);
  bool Evict(uint64_t bytes, const std::string& wanted);

  const Path directory_;
  const Options options_;

  // Held to change the folder.
  std::mutex writing_;
  // Digests, with their files' sizes.
  std::multimap<std::string, uint64_t> arriving_;
  Tally tally_;
  mutable std::atomic<bool> tally_is_stale_ = true;

  // Held to read a whole file, so that a repeated call waits for the first.
  mutable std::mutex reading_;
  mutable std::mutex checks_mutex_;
  mutable std::map<std::string, Check> checks_;
};

// One file on its way in. Dropped before Finish, it leaves what it brought for
// the next. Uploads of one file may run side by side: the foremost writes.
class Upload {
 public:
  Upload(Upload&& other) noexcept;
  Upload& operator=(Upload&&) = delete;
  ~Upload();

  absl::Status Append(std::string_view chunk);
  absl::Status Finish();

 private:
  friend class FileCache;

  Upload(FileCache& cache, v1::FileRef expected, Fd part, uint64_t offset)
      : cache_(&cache),
        expected_(std::move(expected)),
        part_(std::move(part)),
        received_(offset) {}

  // Hashes what the disk has, which another upload may have written.
  absl::Status HashReceived();
  // These need the cache's `writing_`.
  bool OwnsPart() const;
  absl::Status Discard(const char* fault) const;

  FileCache* cache_;
  v1::FileRef expected_;
  Fd part_;
  Sha256 hash_;
  uint64_t received_;
  uint64_t hashed_ = 0;
};

// Adds the bytes from `begin` to `end` of a file to `hash`.
absl::Status HashRange(int fd, uint64_t begin, uint64_t end, const Path& path,
                       Sha256& hash);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_STORAGE_FILE_CACHE_H_

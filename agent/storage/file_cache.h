// Files that coordinators sent, each under its SHA-256, and as SHA-256.part
// while it is on its way. The local agent's may be links to the user's files.
#ifndef BOARDBENCH_AGENT_STORAGE_FILE_CACHE_H_
#define BOARDBENCH_AGENT_STORAGE_FILE_CACHE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "agent/storage/cache_room.h"
#include "agent/storage/file_checks.h"
#include "agent/storage/upload.h"
#include "common/os/files.h"
#include "proto/job.pb.h"

namespace boardbench::storage {

// Thread-safe.
class FileCache {
 public:
  static absl::StatusOr<std::unique_ptr<FileCache>> Open(
      const os::Path& directory, CacheOptions options);

  // Reads the file only if it has changed since it was last found sound. A
  // damaged one is deleted. False for a malformed reference too.
  bool Has(const v1::FileRef& file) const;

  // As Has, for a coordinator that could send the file again. It also looks for
  // the damage that leaves a file's dates alone, and counts as a use.
  bool Offer(const v1::FileRef& file);

  // For a job that needs the file. The error calls it by `name`.
  absl::StatusOr<os::Path> Locate(const v1::FileRef& file,
                                  const std::string& name) const;

  // What a broken upload left.
  uint64_t ReceivedBytes(const v1::FileRef& file) const;

  // The upload must not outlive the cache.
  absl::StatusOr<Upload> BeginUpload(const v1::FileRef& file, uint64_t offset);

  CacheRoom& room() { return room_; }

 private:
  FileCache(const os::Path& directory, CacheOptions options)
      : directory_(directory), room_(directory, std::move(options), checks_) {}

  os::Path PathOf(const v1::FileRef& file) const {
    return directory_ / file.sha256();
  }
  bool IsSound(const v1::FileRef& file, Seconds trust_for) const;

  const os::Path directory_;
  mutable FileChecks checks_;
  CacheRoom room_;
};

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_FILE_CACHE_H_

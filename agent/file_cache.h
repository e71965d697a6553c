// Files that coordinators sent, each under its SHA-256.
#ifndef BOARDBENCH_AGENT_FILE_CACHE_H_
#define BOARDBENCH_AGENT_FILE_CACHE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/files.h"
#include "common/sha256.h"
#include "proto/job.pb.h"

namespace boardbench {

// One file on its way in. Dropped before Finish, it leaves nothing.
class Upload {
 public:
  Upload(v1::FileRef expected, AtomicFile file)
      : expected_(std::move(expected)), file_(std::move(file)) {}

  absl::Status Append(std::string_view chunk);
  absl::Status Finish();

 private:
  v1::FileRef expected_;
  AtomicFile file_;
  Sha256 hash_;
  uint64_t received_ = 0;
};

// Thread-safe.
class FileCache {
 public:
  static absl::StatusOr<FileCache> Open(const Path& directory);

  // False for a malformed reference too.
  bool Has(const v1::FileRef& file) const;

  // For a file that the cache has.
  Path PathOf(const v1::FileRef& file) const;

  absl::StatusOr<Upload> BeginUpload(const v1::FileRef& file) const;

 private:
  explicit FileCache(Path directory) : directory_(std::move(directory)) {}

  Path directory_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_FILE_CACHE_H_

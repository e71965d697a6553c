// How a file enters the cache.
#ifndef BOARDBENCH_AGENT_STORAGE_UPLOAD_H_
#define BOARDBENCH_AGENT_STORAGE_UPLOAD_H_

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "agent/storage/cache_room.h"
#include "agent/storage/file_checks.h"
#include "common/os/files.h"
#include "common/pki/sha256.h"

namespace boardbench::storage {

// What has come of the file that will be at `path`.
inline os::Path PartOf(os::Path path) { return path += ".part"; }

// One file on its way in. Dropped before Finish, it leaves what it brought for
// the next. Uploads of one file may run side by side: the foremost writes.
class Upload {
 public:
  // Takes over the file's reservation in `room`.
  Upload(CacheRoom& room, FileChecks& checks, os::Path path, uint64_t size,
         os::Fd part, uint64_t offset)
      : room_(room),
        checks_(checks),
        path_(std::move(path)),
        size_(size),
        part_(std::move(part)),
        received_(offset) {}
  Upload(Upload&&) = default;
  ~Upload();

  absl::Status Append(std::string_view chunk);
  absl::Status Finish();

 private:
  // Hashes what the disk has, which another upload may have written.
  absl::Status HashReceived();
  bool OwnsPart() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(room_.writing);
  absl::Status Discard(const char* fault) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(room_.writing);

  CacheRoom& room_;
  FileChecks& checks_;
  os::Path path_;
  uint64_t size_;
  // Invalid once the upload has been moved from.
  os::Fd part_;
  pki::Sha256 hash_;
  uint64_t received_;
  uint64_t hashed_ = 0;
};

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_UPLOAD_H_

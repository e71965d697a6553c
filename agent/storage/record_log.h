// An append-only file of records that survives a crash at any moment.
//
// A record is its length and the CRC-32 of that length and its payload (32 bits
// each, little-endian), then the payload.
#ifndef BOARDBENCH_AGENT_STORAGE_RECORD_LOG_H_
#define BOARDBENCH_AGENT_STORAGE_RECORD_LOG_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::storage {

// Not thread-safe, but const methods may run side by side. It holds no
// descriptor between calls.
class RecordLog {
 public:
  // The file appears with its first record or not at all, and replaces any
  // other.
  static absl::StatusOr<RecordLog> Create(const os::Path& path,
                                          std::string_view first_record);

  // Keeps the records before the first torn or damaged one, and syncs them:
  // their writer may have been killed before it could.
  static absl::StatusOr<RecordLog> Open(const os::Path& path);

  // The record is on disk when this returns. A failure adds nothing.
  absl::Status Append(std::string_view record);

  // The two halves of Append, so that readers need not wait for the disk.
  absl::Status Write(std::string_view record) const;
  void NoteRecord(std::string_view record);

  absl::StatusOr<std::string> Read(size_t index) const;

  size_t size() const { return offsets_.size(); }
  size_t bytes() const { return end_; }
  // How many records Open seemed to find past those that it kept.
  size_t lost() const { return lost_; }
  const os::Path& path() const { return path_; }

 private:
  explicit RecordLog(os::Path path) : path_(std::move(path)) {}

  os::Path path_;
  std::vector<size_t> offsets_;
  size_t end_ = 0;
  size_t lost_ = 0;
};

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_RECORD_LOG_H_

// What the folders with a cap share: sizes, ages and free room.
#ifndef BOARDBENCH_AGENT_STORAGE_DISK_H_
#define BOARDBENCH_AGENT_STORAGE_DISK_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench::storage {

// A file, or a folder with all that is in it.
struct DiskItem {
  os::Path path;
  // In whole blocks, so that many small files count too.
  uint64_t bytes = 0;
  // When it, or anything in it, was last read or written.
  double used_unix_s = 0;
};

constexpr uint64_t InWholeBlocks(uint64_t bytes) {
  constexpr uint64_t kBlock = 4096;
  return (bytes + kBlock - 1) / kBlock * kBlock;
}

// 0 if the file is missing.
uint64_t SizeOf(const os::Path& path);

// Follows no links.
std::vector<DiskItem> ListOldestFirst(const os::Path& directory);

// Even if a program has made its folders read-only.
void RemoveTree(const os::Path& path);

// Deletes the entries used longest ago until the rest fit in `max_bytes`.
void TrimFolder(const os::Path& directory, uint64_t max_bytes);

// What may still be written there, less a margin that is kept for journals.
uint64_t SpareBytes(const os::Path& directory);

// For the error of a write.
inline bool IsDiskFull(const absl::Status& status) {
  return absl::IsResourceExhausted(status);
}

// Adds the remedy to the error of a write, if the disk was full.
absl::Status ExplainFullDisk(const absl::Status& status);

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_DISK_H_

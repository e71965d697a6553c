#include "agent/storage/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace boardbench::storage {
namespace {

double ToSeconds(const timespec& time) {
  return static_cast<double>(time.tv_sec) +
         static_cast<double>(time.tv_nsec) * 1e-9;
}

void Measure(const os::Path& path, DiskItem& item) {
  struct stat info {};
  if (lstat(path.c_str(), &info) != 0) return;
  item.bytes += InWholeBlocks(info.st_size);
  item.used_unix_s = std::max(item.used_unix_s, ToSeconds(info.st_mtim));
  if (S_ISDIR(info.st_mode)) {
    for (const os::Path& entry : os::ListFolder(path)) Measure(entry, item);
  } else {
    item.used_unix_s = std::max(item.used_unix_s, ToSeconds(info.st_atim));
  }
}

}  // namespace

uint64_t SizeOf(const os::Path& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

std::vector<DiskItem> ListOldestFirst(const os::Path& directory) {
  std::vector<DiskItem> items;
  for (const os::Path& path : os::ListFolder(directory)) {
    items.push_back({.path = path});
    Measure(path, items.back());
  }
  std::sort(items.begin(), items.end(),
            [](const DiskItem& a, const DiskItem& b) {
              return a.used_unix_s < b.used_unix_s;
            });
  return items;
}

void RemoveTree(const os::Path& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (!error || !is_directory(std::filesystem::symlink_status(path, error)))
    return;
  chmod(path.c_str(), S_IRWXU);
  for (const os::Path& entry : os::ListFolder(path)) RemoveTree(entry);
  rmdir(path.c_str());
}

void TrimFolder(const os::Path& directory, uint64_t max_bytes) {
  const std::vector<DiskItem> items = ListOldestFirst(directory);
  uint64_t total = 0;
  for (const DiskItem& item : items) total += item.bytes;
  for (const DiskItem& item : items) {
    if (total <= max_bytes) return;
    RemoveTree(item.path);
    total -= item.bytes;
  }
}

uint64_t SpareBytes(const os::Path& directory) {
  constexpr uint64_t kLargestMargin = uint64_t{64} << 20;
  struct statvfs disk {};
  // Some network file systems give no size.
  if (statvfs(directory.c_str(), &disk) != 0 || disk.f_blocks == 0) {
    return std::numeric_limits<uint64_t>::max();
  }
  const uint64_t available = uint64_t{disk.f_bavail} * disk.f_frsize;
  const uint64_t margin =
      std::min(kLargestMargin, uint64_t{disk.f_blocks} * disk.f_frsize / 20);
  return available - std::min(available, margin);
}

absl::Status ExplainFullDisk(const absl::Status& status) {
  if (!IsDiskFull(status)) return status;
  return absl::ResourceExhaustedError(
      absl::StrCat("the device's disk is full (", status.message(),
                   "); free some room there"));
}

}  // namespace boardbench::storage

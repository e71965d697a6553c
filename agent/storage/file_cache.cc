#include "agent/storage/file_cache.h"

#include <fcntl.h>

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::storage {
namespace {

// A large file is not read again for each of several runs in a row.
constexpr uint64_t kAlwaysReadBytes = uint64_t{4} << 20;
constexpr Seconds kTrustLargeFile = std::chrono::minutes(10);

}  // namespace

absl::StatusOr<std::unique_ptr<FileCache>> FileCache::Open(
    const os::Path& directory, CacheOptions options) {
  RETURN_IF_ERROR(os::MakeDirectories(directory));
  os::AtomicFile::RemoveLeftovers(directory);
  return std::unique_ptr<FileCache>(
      new FileCache(directory, std::move(options)));
}

bool FileCache::Has(const v1::FileRef& file) const {
  return IsSound(file, Seconds::max());
}

bool FileCache::Offer(const v1::FileRef& file) {
  room_.NoteUse();
  const bool large = file.size_bytes() > kAlwaysReadBytes;
  if (!IsSound(file, large ? kTrustLargeFile : Seconds::zero())) return false;
  checks_.Touch(PathOf(file));
  return true;
}

bool FileCache::IsSound(const v1::FileRef& file, Seconds trust_for) const {
  if (!pki::IsSha256(file.sha256())) return false;
  const os::Path path = PathOf(file);
  return os::Exists(path) && checks_.IsSound(path, trust_for) &&
         SizeOf(path) == file.size_bytes();
}

absl::StatusOr<os::Path> FileCache::Locate(const v1::FileRef& file,
                                           const std::string& name) const {
  if (Has(file)) return PathOf(file);
  return absl::DataLossError(absl::StrCat(
      "the device's copy of ", name,
      " was damaged or deleted during the job; the next run sends it again"));
}

uint64_t FileCache::ReceivedBytes(const v1::FileRef& file) const {
  return pki::IsSha256(file.sha256())
             ? std::min(SizeOf(PartOf(PathOf(file))), file.size_bytes())
             : 0;
}

absl::StatusOr<Upload> FileCache::BeginUpload(const v1::FileRef& file,
                                              uint64_t offset) {
  if (!pki::IsSha256(file.sha256())) {
    return absl::InvalidArgumentError(
        "a file's digest must be 64 lower-case hexadecimal digits");
  }
  if (file.size_bytes() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a file may be at most ", FormatBytes(kMaxFileBytes)));
  }
  RETURN_IF_ERROR(room_.CheckFits(file.size_bytes()));
  const MutexLock lock(room_.writing);
  const uint64_t received = ReceivedBytes(file);
  if (offset > received) {
    return absl::AbortedError(
        absl::StrCat("the agent has only ", received, " bytes of the file"));
  }
  RETURN_IF_ERROR(room_.Reserve(file.sha256(), file.size_bytes(), received));
  absl::StatusOr<os::Fd> part =
      os::OpenFile(PartOf(PathOf(file)), O_RDWR | O_CREAT | O_APPEND);
  if (!part.ok()) {
    room_.Release(file.sha256());
    return ExplainFullDisk(part.status());
  }
  return Upload(room_, checks_, PathOf(file), file.size_bytes(),
                *std::move(part), offset);
}

}  // namespace boardbench::storage

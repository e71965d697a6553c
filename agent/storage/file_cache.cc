#include "agent/storage/file_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "agent/process/log.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

// A large file is not read again for each of several runs in a row.
constexpr uint64_t kAlwaysReadBytes = uint64_t{4} << 20;
constexpr Seconds kTrustLargeFile = std::chrono::minutes(10);

uint64_t SizeOf(const Path& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

bool HasDigest(const Path& path, const std::string& digest) {
  const absl::StatusOr<Fd> fd = OpenFile(path, O_RDONLY);
  Sha256 hash;
  return fd.ok() && HashRange(fd->get(), 0, SizeOf(path), path, hash).ok() &&
         hash.Finish() == digest;
}

}  // namespace

absl::StatusOr<std::unique_ptr<FileCache>> FileCache::Open(
    const Path& directory, Options options) {
  RETURN_IF_ERROR(MakeDirectories(directory));
  AtomicFile::RemoveLeftovers(directory);
  std::unique_ptr<FileCache> cache(
      new FileCache(directory, std::move(options)));
  // The cap may have been lowered.
  cache->MakeRoom(0, "");
  return cache;
}

bool FileCache::Has(const v1::FileRef& file) const {
  return IsSound(file, Seconds::max());
}

bool FileCache::Offer(const v1::FileRef& file) const {
  tally_is_stale_ = true;
  const bool large = file.size_bytes() > kAlwaysReadBytes;
  if (!IsSound(file, large ? kTrustLargeFile : Seconds::zero())) return false;
  const std::lock_guard lock(checks_mutex_);
  utimensat(AT_FDCWD, PathOf(file).c_str(), nullptr, 0);
  checks_[file.sha256()].stamp = StampOf(PathOf(file));
  return true;
}

bool FileCache::IsSound(const v1::FileRef& file, Seconds trust_for) const {
  if (!IsSha256(file.sha256()) || !Exists(PathOf(file))) return false;
  const Path path = PathOf(file);
  if (!WasChecked(file, trust_for)) {
    const std::lock_guard reading(reading_);
    const Stamp stamp = StampOf(path);
    if (!WasChecked(file, trust_for)) {
      if (!HasDigest(path, file.sha256())) {
        Log(absl::StrCat("deleting ", path.string(), ", which is damaged"));
        RemoveTree(path);
        return false;
      }
      const std::lock_guard lock(checks_mutex_);
      checks_[file.sha256()] = {stamp, MonotonicClock().Now()};
    }
  }
  return SizeOf(path) == file.size_bytes();
}

bool FileCache::WasChecked(const v1::FileRef& file, Seconds within) const {
  const std::lock_guard lock(checks_mutex_);
  const auto check = checks_.find(file.sha256());
  return check != checks_.end() &&
         check->second.stamp == StampOf(PathOf(file)) &&
         MonotonicClock().Now() - check->second.at < within;
}

FileCache::Stamp FileCache::StampOf(const Path& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return {};
  return {info.st_ino, info.st_size, info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
}

Path FileCache::PathOf(const v1::FileRef& file) const {
  return directory_ / file.sha256();
}

Path FileCache::PartOf(const v1::FileRef& file) const {
  return PathOf(file) += ".part";
}

uint64_t FileCache::ReceivedBytes(const v1::FileRef& file) const {
  return IsSha256(file.sha256())
             ? std::min(SizeOf(PartOf(file)), file.size_bytes())
             : 0;
}

absl::Status FileCache::CheckFits(uint64_t bytes) const {
  if (bytes <= options_.max_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the job's files take ", FormatBytes(bytes),
      " and the agent's file cache holds ", FormatBytes(options_.max_bytes),
      "; start the agent with a larger --max-file-cache"));
}

absl::Status FileCache::FullOfNeededFiles() const {
  return absl::ResourceExhaustedError(absl::StrCat(
      "the agent's file cache of ", FormatBytes(options_.max_bytes),
      " is full of files that queued jobs need; try again later, or start "
      "the agent with a larger --max-file-cache"));
}

absl::Status FileCache::CheckDisk(uint64_t bytes, uint64_t freeable) const {
  const uint64_t spare = SpareBytes(directory_) + freeable;
  if (bytes <= spare) return absl::OkStatus();
  return ExplainFullDisk(absl::ResourceExhaustedError(
      absl::StrCat("the job's files need ", FormatBytes(bytes), " more and ",
                   directory_.string(), " can spare ", FormatBytes(spare))));
}

absl::Status FileCache::CheckRoom(
    const std::map<std::string, uint64_t>& files) const {
  uint64_t total = 0;
  for (const auto& [digest, size] : files) total += size;
  RETURN_IF_ERROR(CheckFits(total));
  const std::set<std::string> in_use = InUse();
  uint64_t lacking = total;
  uint64_t freeable = 0;
  for (const DiskItem& item : ListOldestFirst(directory_)) {
    const std::string digest = item.path.stem();
    if (files.contains(digest)) {
      lacking -= std::min(lacking, SizeOf(item.path));
    } else if (in_use.contains(digest)) {
      total += SizeOf(item.path);
    } else {
      freeable += item.bytes;
    }
  }
  if (lacking > 0 && total > options_.max_bytes) return FullOfNeededFiles();
  return CheckDisk(lacking, freeable);
}

absl::StatusOr<Upload> FileCache::BeginUpload(const v1::FileRef& file,
                                              uint64_t offset) {
  if (!IsSha256(file.sha256())) {
    return absl::InvalidArgumentError(
        "a file's digest must be 64 lower-case hexadecimal digits");
  }
  if (file.size_bytes() > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a file may be at most ", FormatBytes(kMaxFileBytes)));
  }
  RETURN_IF_ERROR(CheckFits(file.size_bytes()));
  const std::lock_guard lock(writing_);
  const uint64_t received = ReceivedBytes(file);
  if (offset > received) {
    return absl::AbortedError(
        absl::StrCat("the agent has only ", received, " bytes of the file"));
  }
  const uint64_t needed =
      arriving_.contains(file.sha256()) ? 0 : file.size_bytes() - received;
  if (!MakeRoom(needed, file.sha256())) return FullOfNeededFiles();
  RETURN_IF_ERROR(CheckDisk(needed, 0));
  absl::StatusOr<Fd> part = OpenFile(PartOf(file), O_RDWR | O_CREAT | O_APPEND);
  if (!part.ok()) return ExplainFullDisk(part.status());
  arriving_.emplace(file.sha256(), file.size_bytes());
  return Upload(*this, file, *std::move(part), offset);
}

std::set<std::string> FileCache::InUse() const {
  return options_.in_use ? options_.in_use() : std::set<std::string>();
}

void FileCache::Clear() {
  const std::lock_guard lock(writing_);
  MakeRoom(options_.max_bytes + 1, "");
}

bool FileCache::MakeRoom(uint64_t bytes, const std::string& digest) {
  if (!tally_is_stale_.exchange(false) && Evict(bytes, digest)) return true;
  TakeTally(digest);
  return Evict(bytes, digest);
}

void FileCache::TakeTally(const std::string& wanted) {
  const std::set<std::string> in_use = InUse();
  const std::map<std::string, uint64_t> arriving(arriving_.begin(),
                                                 arriving_.end());
  tally_ = {};
  for (const auto& [digest, size] : arriving) tally_.bytes += size;
  for (const DiskItem& item : ListOldestFirst(directory_)) {
    const std::string digest = item.path.stem();
    if (arriving.contains(digest)) continue;
    if (digest == wanted || in_use.contains(digest)) {
      tally_.bytes += SizeOf(item.path);
    } else {
      tally_.bytes += item.bytes;
      tally_.idle.push_back(item);
    }
  }
}

bool FileCache::Evict(uint64_t bytes, const std::string& wanted) {
  const auto fits = [&] { return tally_.bytes + bytes <= options_.max_bytes; };
  std::optional<std::set<std::string>> in_use;
  while (!fits() || bytes > SpareBytes(directory_)) {
    if (tally_.idle.empty()) {
      // Files that came since the tally may have to go too.
      if (!fits() || tally_.has_grown) return false;
      break;
    }
    const DiskItem item = std::move(tally_.idle.front());
    tally_.idle.pop_front();
    const std::string digest = item.path.stem();
    if (!in_use) in_use = InUse();
    if (digest == wanted || in_use->contains(digest) ||
        arriving_.contains(digest)) {
      continue;
    }
    RemoveTree(item.path);
    tally_.bytes -= item.bytes;
    const std::lock_guard lock(checks_mutex_);
    checks_.erase(item.path.filename());
  }
  tally_.bytes += InWholeBlocks(bytes);
  tally_.has_grown = true;
  return true;
}

}  // namespace boardbench

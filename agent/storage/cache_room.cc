#include "agent/storage/cache_room.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::storage {

CacheRoom::CacheRoom(os::Path directory, CacheOptions options,
                     FileChecks& checks)
    : directory_(std::move(directory)),
      options_(std::move(options)),
      checks_(checks) {
  const MutexLock lock(writing);
  if (options_.grows) {
    uint64_t kept = 0;
    for (const DiskItem& item : ListOldestFirst(directory_)) kept += item.bytes;
    cap_ = std::max(cap_, kept);
  }
  MakeRoom(0, "");
}

absl::Status CacheRoom::CheckFits(uint64_t bytes) const {
  if (options_.grows || bytes <= options_.max_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the job's files take ", FormatBytes(bytes),
      " and the agent's file cache holds ", FormatBytes(options_.max_bytes),
      "; start the agent with a larger --max-file-cache"));
}

absl::Status CacheRoom::FullOfNeededFiles() const {
  return absl::ResourceExhaustedError(absl::StrCat(
      "the agent's file cache of ", FormatBytes(options_.max_bytes),
      " is full of files that queued jobs need; try again later, or start "
      "the agent with a larger --max-file-cache"));
}

absl::Status CacheRoom::CheckDisk(uint64_t bytes, uint64_t freeable) const {
  const uint64_t spare = SpareBytes(directory_) + freeable;
  if (bytes <= spare) return absl::OkStatus();
  return ExplainFullDisk(absl::ResourceExhaustedError(
      absl::StrCat("the job's files need ", FormatBytes(bytes), " more and ",
                   directory_.string(), " can spare ", FormatBytes(spare))));
}

absl::Status CacheRoom::Check(const std::map<std::string, uint64_t>& files) {
  uint64_t total = 0;
  for (const auto& [digest, size] : files) total += size;
  RETURN_IF_ERROR(CheckFits(total));
  const std::set<std::string> in_use = options_.in_use();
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
  const bool outgrows = total > options_.max_bytes;
  if (lacking > 0 && outgrows && !options_.grows) return FullOfNeededFiles();
  RETURN_IF_ERROR(CheckDisk(lacking, freeable));
  if (outgrows && options_.grows) {
    // With the usual room on top, lest the next small job push a model out.
    const MutexLock lock(writing);
    cap_ = std::max(cap_, total + options_.max_bytes);
  }
  return absl::OkStatus();
}

absl::Status CacheRoom::Reserve(const std::string& digest, uint64_t size,
                                uint64_t received) {
  const uint64_t needed = arriving_.contains(digest) ? 0 : size - received;
  if (!MakeRoom(needed, digest)) {
    if (!options_.grows) return FullOfNeededFiles();
    tally_is_stale_ = true;
  }
  RETURN_IF_ERROR(CheckDisk(needed, 0));
  arriving_.emplace(digest, size);
  return absl::OkStatus();
}

void CacheRoom::Release(const std::string& digest) {
  arriving_.erase(arriving_.find(digest));
}

void CacheRoom::Clear() {
  const MutexLock lock(writing);
  MakeRoom(cap_ + 1, "");
}

bool CacheRoom::MakeRoom(uint64_t bytes, const std::string& digest) {
  if (!tally_is_stale_.exchange(false) && Evict(bytes, digest)) return true;
  TakeTally(digest);
  return Evict(bytes, digest);
}

void CacheRoom::TakeTally(const std::string& wanted) {
  const std::set<std::string> in_use = options_.in_use();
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

bool CacheRoom::Evict(uint64_t bytes, const std::string& wanted) {
  std::optional<std::set<std::string>> in_use;
  while (!HasRoomFor(bytes) || bytes > SpareBytes(directory_)) {
    if (tally_.idle.empty()) {
      // Files that came since the tally may have to go too.
      if (!HasRoomFor(bytes) || tally_.has_grown) return false;
      break;
    }
    const DiskItem item = std::move(tally_.idle.front());
    tally_.idle.pop_front();
    const std::string digest = item.path.stem();
    if (!in_use) in_use = options_.in_use();
    if (digest == wanted || in_use->contains(digest) ||
        arriving_.contains(digest)) {
      continue;
    }
    RemoveTree(item.path);
    tally_.bytes -= item.bytes;
    checks_.Forget(item.path);
  }
  tally_.bytes += InWholeBlocks(bytes);
  tally_.has_grown = true;
  return true;
}

}  // namespace boardbench::storage

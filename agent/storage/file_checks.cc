#include "agent/storage/file_checks.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "agent/process/log.h"
#include "agent/storage/disk.h"
#include "common/base/status_macros.h"

namespace boardbench {
namespace {

bool HasItsDigest(const Path& file) {
  const absl::StatusOr<Fd> fd = OpenFile(file, O_RDONLY);
  Sha256 hash;
  return fd.ok() && HashRange(fd->get(), 0, SizeOf(file), file, hash).ok() &&
         hash.Finish() == file.filename().string();
}

}  // namespace

bool FileChecks::IsSound(const Path& file, Seconds trust_for) {
  if (WasChecked(file, trust_for)) return true;
  const MutexLock reading(reading_);
  const Stamp stamp = StampOf(file);
  if (WasChecked(file, trust_for)) return true;
  if (!HasItsDigest(file)) {
    Log(absl::StrCat("deleting ", file.string(), ", which is damaged"));
    RemoveTree(file);
    return false;
  }
  const MutexLock lock(mutex_);
  checks_[file.filename()] = {stamp, MonotonicClock().Now()};
  return true;
}

void FileChecks::NoteSound(const Path& file) {
  const MutexLock lock(mutex_);
  checks_[file.filename()] = {StampOf(file), MonotonicClock().Now()};
}

void FileChecks::Touch(const Path& file) {
  const MutexLock lock(mutex_);
  utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
  checks_[file.filename()].stamp = StampOf(file);
}

void FileChecks::Forget(const Path& file) {
  const MutexLock lock(mutex_);
  checks_.erase(file.filename());
}

bool FileChecks::WasChecked(const Path& file, Seconds within) {
  const MutexLock lock(mutex_);
  const auto check = checks_.find(file.filename());
  return check != checks_.end() && check->second.stamp == StampOf(file) &&
         MonotonicClock().Now() - check->second.at < within;
}

FileChecks::Stamp FileChecks::StampOf(const Path& file) {
  struct stat info {};
  if (stat(file.c_str(), &info) != 0) return {};
  return {info.st_ino, info.st_size, info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
}

absl::Status HashRange(int fd, uint64_t begin, uint64_t end, const Path& path,
                       Sha256& hash) {
  constexpr uint64_t kStep = 1 << 16;
  for (; begin < end; begin += kStep) {
    ASSIGN_OR_RETURN(const std::string bytes,
                     ReadAt(fd, begin, std::min(kStep, end - begin), path));
    hash.Update(bytes);
  }
  return absl::OkStatus();
}

}  // namespace boardbench

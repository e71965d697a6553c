#include "agent/storage/file_checks.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "absl/strings/str_cat.h"
#include "agent/process/log.h"
#include "agent/storage/disk.h"
#include "common/pki/sha256.h"

namespace boardbench::storage {

bool FileChecks::IsSound(const os::Path& file, Seconds trust_for) {
  if (WasChecked(file, trust_for)) return true;
  const MutexLock reading(reading_);
  const Stamp stamp = StampOf(file);
  if (WasChecked(file, trust_for)) return true;
  if (pki::Sha256OfFile(file).value_or("") != file.filename().string()) {
    process::Log(
        absl::StrCat("deleting ", file.string(), ", which is damaged"));
    RemoveTree(file);
    return false;
  }
  const MutexLock lock(mutex_);
  checks_[file.filename()] = {stamp, MonotonicClock().Now()};
  return true;
}

void FileChecks::NoteSound(const os::Path& file) {
  const MutexLock lock(mutex_);
  checks_[file.filename()] = {StampOf(file), MonotonicClock().Now()};
}

void FileChecks::Touch(const os::Path& file) {
  const MutexLock lock(mutex_);
  // A link leads to a user's own file.
  utimensat(AT_FDCWD, file.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
  checks_[file.filename()].stamp = StampOf(file);
}

void FileChecks::Forget(const os::Path& file) {
  const MutexLock lock(mutex_);
  checks_.erase(file.filename());
}

bool FileChecks::WasChecked(const os::Path& file, Seconds within) {
  const MutexLock lock(mutex_);
  const auto check = checks_.find(file.filename());
  return check != checks_.end() && check->second.stamp == StampOf(file) &&
         MonotonicClock().Now() - check->second.at < within;
}

FileChecks::Stamp FileChecks::StampOf(const os::Path& file) {
  struct stat info {};
  if (stat(file.c_str(), &info) != 0) return {};
  return {info.st_ino, info.st_size, info.st_ctim.tv_sec, info.st_ctim.tv_nsec};
}

}  // namespace boardbench::storage

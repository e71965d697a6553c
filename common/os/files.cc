#include "common/os/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/folder_sync.h"

namespace boardbench::os {
namespace {

constexpr std::string_view kTemporaryExtension = ".partial";

}  // namespace

Fd& Fd::operator=(Fd&& other) noexcept {
  if (this != &other) {
    Close();
    fd_ = std::exchange(other.fd_, -1);
  }
  return *this;
}

void Fd::Close() {
  if (fd_ >= 0) close(std::exchange(fd_, -1));
}

absl::Status FileError(std::string_view action, const Path& path) {
  const int error = errno;
  return absl::ErrnoToStatus(
      error, absl::StrCat("cannot ", std::string(action), " ", path.string()));
}

absl::StatusOr<Fd> OpenFile(const Path& path, int flags, mode_t mode) {
  Fd fd(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!fd.valid()) return FileError("open", path);
  return fd;
}

absl::Status WriteAll(int fd, std::string_view bytes, const Path& path) {
  while (!bytes.empty()) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (written < 0) return FileError("write", path);
    bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadAt(int fd, size_t offset, size_t size,
                                   const Path& path) {
  std::string bytes(size, '\0');
  size_t filled = 0;
  while (filled < size) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(fd, bytes.data() + filled, size - filled, offset + filled));
    if (count < 0) return FileError("read", path);
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

absl::StatusOr<std::string> ReadFile(const Path& path, size_t max_bytes) {
  ASSIGN_OR_RETURN(const Fd fd, OpenFile(path, O_RDONLY));
  std::string bytes;
  char buffer[1 << 14];
  while (true) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(fd.get(), buffer, sizeof buffer));
    if (count < 0) return FileError("read", path);
    if (count == 0) return bytes;
    if (bytes.size() + count > max_bytes) {
      return absl::OutOfRangeError(absl::StrCat(
          path.string(), " is larger than the limit of ", max_bytes, " bytes"));
    }
    bytes.append(buffer, count);
  }
}

AtomicFile::AtomicFile(Fd fd, Path temporary, Path path)
    : fd_(std::move(fd)),
      temporary_(std::move(temporary)),
      path_(std::move(path)) {}

absl::StatusOr<AtomicFile> AtomicFile::Create(const Path& path, mode_t mode) {
  static std::atomic<int> counter = 0;
  while (true) {
    Path temporary = path;
    temporary += absl::StrCat(".", getpid(), "-", counter++);
    temporary += kTemporaryExtension;
    Fd fd(
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (fd.valid()) return AtomicFile(std::move(fd), temporary, path);
    if (errno != EEXIST) return FileError("write", path);
  }
}

AtomicFile::~AtomicFile() {
  if (fd_.valid()) unlink(temporary_.c_str());
}

absl::Status AtomicFile::Write(std::string_view bytes) {
  return WriteAll(fd_.get(), bytes, path_);
}

absl::Status AtomicFile::Commit() {
  if (fsync(fd_.get()) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) {
    return FileError("write", path_);
  }
  fd_.Close();
  return SyncFolder(path_.parent_path());
}

void AtomicFile::RemoveLeftovers(const Path& directory) {
  for (const Path& file : ListFolder(directory)) {
    if (file.extension() == kTemporaryExtension) unlink(file.c_str());
  }
}

absl::Status WriteFileAtomically(const Path& path, std::string_view bytes,
                                 mode_t mode) {
  ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path, mode));
  RETURN_IF_ERROR(file.Write(bytes));
  return file.Commit();
}

absl::Status MakeDirectories(const Path& path, mode_t mode) {
  std::error_code ignored;
  if (path.empty() || std::filesystem::is_directory(path, ignored)) {
    return absl::OkStatus();
  }
  if (!path.has_filename()) return MakeDirectories(path.parent_path(), mode);
  RETURN_IF_ERROR(MakeDirectories(path.parent_path()));
  if (mkdir(path.c_str(), mode) == 0) return absl::OkStatus();
  const absl::Status error = FileError("make the folder", path);
  // Another process may have made it meanwhile.
  return std::filesystem::is_directory(path, ignored) ? absl::OkStatus()
                                                      : error;
}

bool Exists(const Path& path) { return access(path.c_str(), F_OK) == 0; }

std::vector<Path> ListFolder(const Path& directory) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end;
       !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  return entries;
}

absl::StatusOr<Fd> LockFile(const Path& path, bool wait) {
  ASSIGN_OR_RETURN(Fd fd, OpenFile(path, O_RDWR | O_CREAT));
  if (TEMP_FAILURE_RETRY(flock(fd.get(), LOCK_EX | (wait ? 0 : LOCK_NB))) !=
      0) {
    return FileError("lock", path);
  }
  return fd;
}

}  // namespace boardbench::os

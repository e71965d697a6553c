// Files and descriptors. Every error names the path and the system's reason.
#ifndef BOARDBENCH_COMMON_OS_FILES_H_
#define BOARDBENCH_COMMON_OS_FILES_H_

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace boardbench::os {

using Path = std::filesystem::path;

inline constexpr mode_t kPublicFile = 0644;
inline constexpr mode_t kPrivateFile = 0600;

// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd&& other) noexcept;
  ~Fd() { Close(); }

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }
  void Close();

 private:
  int fd_ = -1;
};

// "cannot <action> <path>: <errno's text>", with the code that fits errno.
absl::Status FileError(std::string_view action, const Path& path);

// open(2) with O_CLOEXEC.
absl::StatusOr<Fd> OpenFile(const Path& path, int flags,
                            mode_t mode = kPrivateFile);

// `path` is for the error message only.
absl::Status WriteAll(int fd, std::string_view bytes, const Path& path);

// Up to `size` bytes from `offset`; fewer only at the end of the file.
absl::StatusOr<std::string> ReadAt(int fd, size_t offset, size_t size,
                                   const Path& path);

// The whole file. OutOfRange if it is longer than `max_bytes`.
absl::StatusOr<std::string> ReadFile(const Path& path,
                                     size_t max_bytes = size_t{1} << 30);

// A file that appears under its name, durably and whole, on Commit, and not at
// all otherwise.
class AtomicFile {
 public:
  static absl::StatusOr<AtomicFile> Create(const Path& path, mode_t mode);
  AtomicFile(AtomicFile&&) = default;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  absl::Status Write(std::string_view bytes);
  absl::Status Commit();

  // Deletes what killed writers left in a folder that nobody is writing to.
  static void RemoveLeftovers(const Path& directory);

 private:
  AtomicFile(Fd fd, Path temporary, Path path);

  Fd fd_;
  Path temporary_;
  Path path_;
};

absl::Status WriteFileAtomically(const Path& path, std::string_view bytes,
                                 mode_t mode = kPublicFile);

// Makes the folder and its parents. `mode` applies to a new last component.
absl::Status MakeDirectories(const Path& path, mode_t mode = 0755);

bool Exists(const Path& path);

// In no order, and as far as the folder can be read.
std::vector<Path> ListFolder(const Path& directory);

// Takes an exclusive lock that lasts as long as the returned descriptor.
// Without `wait`, a lock that someone holds is Unavailable.
absl::StatusOr<Fd> LockFile(const Path& path, bool wait);

}  // namespace boardbench::os

#endif  // BOARDBENCH_COMMON_OS_FILES_H_

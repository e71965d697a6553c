#include "coordinator/lab/user_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstddef>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"

namespace boardbench::lab {
namespace {

using Producer =
    std::function<void(const std::function<void(std::string_view)>&)>;

// Gathers small pieces into large writes, and stops at the first error.
absl::Status Pour(const Producer& produce,
                  const std::function<absl::Status(std::string_view)>& write) {
  constexpr size_t kBufferBytes = 1 << 18;
  absl::Status status;
  std::string buffer;
  produce([&](std::string_view piece) {
    if (buffer.size() + piece.size() <= kBufferBytes) {
      buffer += piece;
      return;
    }
    if (status.ok()) status = write(buffer);
    if (status.ok()) status = write(piece);
    buffer.clear();
  });
  return status.ok() ? write(buffer) : status;
}

absl::Status Replace(const os::Path& path, mode_t mode,
                     const Producer& produce) {
  ASSIGN_OR_RETURN(os::AtomicFile file, os::AtomicFile::Create(path, mode));
  RETURN_IF_ERROR(
      Pour(produce, [&](std::string_view bytes) { return file.Write(bytes); }));
  return file.Commit();
}

}  // namespace

absl::Status RefuseToReplace(const os::Path& path) {
  return absl::InvalidArgumentError(absl::StrCat(
      path.string(),
      " is not as boardbench wrote it, and would be lost; move it away, or "
      "choose another --out"));
}

absl::Status WriteUserFile(const os::Path& path, std::string_view bytes) {
  return StreamToUserFile(path, [&](const auto& write) { write(bytes); });
}

absl::Status StreamToUserFile(const os::Path& path, const Producer& produce) {
  struct stat existing {};
  if (stat(path.c_str(), &existing) != 0) {
    RETURN_IF_ERROR(os::MakeDirectories(path.parent_path()));
    return Replace(path, os::kPublicFile, produce);
  }
  std::error_code error;
  const os::Path target = std::filesystem::canonical(path, error);
  if (S_ISREG(existing.st_mode) && !error) {
    return Replace(target, existing.st_mode & ALLPERMS, produce);
  }
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(path, O_WRONLY));
  return Pour(produce, [&](std::string_view bytes) {
    return os::WriteAll(fd.get(), bytes, path);
  });
}

}  // namespace boardbench::lab

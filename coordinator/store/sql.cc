#include "coordinator/store/sql.h"

#include <sqlite3.h>

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "common/os/files.h"

namespace boardbench::store {
namespace {

// By trying, since the free space says nothing of a user's quota.
bool HasNoRoomBeside(const os::Path& path) {
  constexpr size_t kLittleRoom = 64 << 10;
  absl::StatusOr<os::AtomicFile> probe =
      os::AtomicFile::Create(path, os::kPrivateFile);
  return absl::IsResourceExhausted(
      probe.ok() ? probe->Write(std::string(kLittleRoom, '\0'))
                 : probe.status());
}

// SQLite reports a quota, and a lack of room for its side files, as plain I/O
// errors.
bool IsFullDisk(const SQLite::Exception& error, const os::Path& path) {
  const int code = error.getErrorCode();
  return code == SQLITE_FULL ||
         error.getExtendedErrorCode() == SQLITE_IOERR_SHMSIZE ||
         ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) &&
          HasNoRoomBeside(path));
}

}  // namespace

absl::Status sql::Explain(const std::string& path,
                          const std::runtime_error& error) {
  if (dynamic_cast<const Pruned*>(&error) != nullptr)
    return absl::NotFoundError(error.what());
  const auto* own = dynamic_cast<const SQLite::Exception*>(&error);
  const std::string start =
      absl::StrCat("cannot use the results database ", path, ": ");
  if (own != nullptr && IsFullDisk(*own, path)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        start,
        "the disk is full; what was stored is intact. Make some room there, "
        "and `boardbench prune` can then free old runs"));
  }
  if (own != nullptr && own->getErrorCode() == SQLITE_BUSY) {
    return absl::UnavailableError(absl::StrCat(
        start, "another program keeps it locked; end that one and try again"));
  }
  return absl::InternalError(absl::StrCat(
      start, error.what(),
      "; check that it is boardbench's, writable, and on a disk with room"));
}

}  // namespace boardbench::store

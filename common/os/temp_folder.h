// Private folders with new names.
#ifndef BOARDBENCH_COMMON_OS_TEMP_FOLDER_H_
#define BOARDBENCH_COMMON_OS_TEMP_FOLDER_H_

#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::os {

// The caller removes it.
inline absl::StatusOr<Path> MakeTempFolderIn(const Path& parent) {
  std::string folder = parent / "boardbench-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    return FileError("make a folder in", parent);
  return folder;
}

// In the system's folder for them. Its path is absolute.
inline absl::StatusOr<Path> MakeTempFolder() {
  std::error_code ignored;
  const Path parent = std::filesystem::temp_directory_path(ignored);
  // Empty if TMPDIR names no folder.
  return MakeTempFolderIn(absolute(parent.empty() ? "." : parent, ignored));
}

}  // namespace boardbench::os

#endif  // BOARDBENCH_COMMON_OS_TEMP_FOLDER_H_

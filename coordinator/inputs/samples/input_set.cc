#include "coordinator/inputs/samples/input_set.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/inputs/samples/image_file.h"

namespace boardbench::samples {
namespace {

namespace fs = std::filesystem;

// Sorted, and without hidden ones such as macOS's "._cat.jpg".
absl::StatusOr<std::vector<os::Path>> Entries(const os::Path& folder) {
  std::vector<os::Path> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.'))
      names.push_back(entry->path().filename());
  }
  if (error)
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", folder.string(), ": ", error.message()));
  std::ranges::sort(names);
  return names;
}

bool IsFolder(const os::Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// A download may have come without an ending.
bool IsImageFile(const os::Path& path) {
  if (path.has_extension()) return IsImageName(path);
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  constexpr size_t kMarkBytes = 16;
  const absl::StatusOr<os::Fd> file = os::OpenFile(path, O_RDONLY);
  return file.ok() &&
         LooksLikeImage(
             os::ReadAt(file->get(), 0, kMarkBytes, path).value_or(""));
}

absl::Status ReadFolder(InputSet& set) {
  ASSIGN_OR_RETURN(const std::vector<os::Path> entries, Entries(set.folder));
  std::vector<std::pair<size_t, os::Path>> turns;
  for (const os::Path& entry : entries) {
    if (!IsFolder(set.folder / entry)) {
      if (IsImageFile(set.folder / entry)) turns.emplace_back(0, entry);
      continue;
    }
    ASSIGN_OR_RETURN(const std::vector<os::Path> inner,
                     Entries(set.folder / entry));
    size_t turn = 0;
    for (const os::Path& name : inner) {
      if (IsImageFile(set.folder / entry / name))
        turns.emplace_back(turn++, entry / name);
    }
  }
  std::ranges::sort(turns);
  for (auto& [turn, image] : turns) set.images.push_back(std::move(image));
  for (const os::Path& entry : entries) {
    if (entry.extension() == ".txt")
      set.texts[entry.stem()] = set.folder / entry;
    if (!set.images.empty() || entry.extension() != ".npy") continue;
    ASSIGN_OR_RETURN(set.arrays[entry.stem()],
                     ReadArray(set.folder / entry, os::Path(set.name) / entry));
  }
  return set.is_random() ? set.Unusable() : absl::OkStatus();
}

}  // namespace

bool IsImageName(const os::Path& name) {
  // Those after WebP cannot be read, and so must be refused by name.
  constexpr std::string_view kEndings[] = {
      ".jpg",  ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".webp",  //
      ".avif", ".arw",  ".cr2", ".cr3",  ".dng", ".nef", ".gif",  ".heic",
      ".heif", ".jp2",  ".jxl", ".pgm",  ".ppm", ".tif", ".tiff"};
  return absl::c_linear_search(
      kEndings, absl::AsciiStrToLower(name.extension().string()));
}

absl::Status InputSet::Unusable() const {
  return absl::InvalidArgumentError(
      is_folder
          ? absl::StrCat("the folder ", name,
                         " has no JPEG, PNG, BMP, WebP or .npy files")
          : absl::StrCat(
                "cannot use ", name,
                ": an input is a JPEG, PNG, BMP, WebP, .npy or IDX file, a "
                "folder, or lines of text for a model that takes them"));
}

absl::StatusOr<InputSet> OpenInputSet(const os::Path& directory,
                                      const std::string& name) {
  InputSet set{.name = name};
  if (name == "random") return set;
  const os::Path path = directory / name;
  set.is_folder = IsFolder(path);
  set.folder = set.is_folder ? path : path.parent_path();
  if (set.is_folder) {
    RETURN_IF_ERROR(ReadFolder(set));
    return set;
  }
  ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(path, kMaxInputBytes));
  if (LooksLikeImage(bytes)) {
    set.images.push_back(path.filename());
  } else if (LooksLikeArray(bytes)) {
    ASSIGN_OR_RETURN(set.arrays[path.stem()], ParseArray(bytes, name));
  } else {
    set.texts[path.stem()] = path;
  }
  return set;
}

}  // namespace boardbench::samples

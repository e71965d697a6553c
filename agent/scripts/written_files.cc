#include "agent/scripts/written_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <ctime>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/command/metric_file.h"

namespace boardbench {
namespace {

// A short run may end within one tick of the file system's clock, so the file
// is dated back, to a day that every file system can hold.
constexpr time_t kUnwritten = 400'000'000;

}  // namespace

void MarkUnwritten(const Path& path) {
  const timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = kUnwritten}};
  utimensat(AT_FDCWD, path.c_str(), times, 0);
}

absl::StatusOr<std::string> ReadWritten(const Path& folder,
                                        const std::string& name) {
  struct stat info {};
  if (stat((folder / name).c_str(), &info) != 0 || !S_ISREG(info.st_mode) ||
      info.st_mtim.tv_sec == kUnwritten) {
    return absl::NotFoundError(
        absl::StrCat("the command did not write ", name,
                     " in its working folder; it must do so in every run"));
  }
  if (static_cast<size_t>(info.st_size) > kMaxMetricFileBytes) {
    return absl::OutOfRangeError(absl::StrCat(name, " is past the limit of ",
                                              FormatBytes(kMaxMetricFileBytes),
                                              "; write a summary"));
  }
  return ReadFile(folder / name, kMaxMetricFileBytes);
}

}  // namespace boardbench

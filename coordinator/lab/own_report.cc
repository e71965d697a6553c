#include "coordinator/lab/own_report.h"

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "common/base/status_macros.h"
#include "common/pki/sha256.h"
#include "reports/render/formats.h"

namespace boardbench::lab {
namespace {

absl::StatusOr<std::string> ReadEnds(const os::Path& path, size_t size) {
  constexpr size_t kEndBytes = 16384;
  ASSIGN_OR_RETURN(const os::Fd file, os::OpenFile(path, O_RDONLY));
  ASSIGN_OR_RETURN(const std::string head,
                   os::ReadAt(file.get(), 0, kEndBytes, path));
  ASSIGN_OR_RETURN(
      const std::string tail,
      os::ReadAt(file.get(), std::max(size, 2 * kEndBytes) - kEndBytes,
                 kEndBytes, path));
  return head + tail;
}

bool IsSealBroken(const os::Path& path, const std::string& ends) {
  if (!absl::StrContains(ends, render::kSealStart)) return false;
  const std::string whole = os::ReadFile(path).value_or("");
  const size_t seal = std::min(whole.rfind(render::kSealStart), whole.size());
  const std::string_view text = whole;
  return !text.substr(seal).starts_with(render::kSealStart +
                                        pki::Sha256Of(text.substr(0, seal)));
}

}  // namespace

bool MayHoldReport(const os::Path& path) {
  struct stat info {};
  // A link that leads nowhere is the user's too.
  if (stat(path.c_str(), &info) != 0) return lstat(path.c_str(), &info) != 0;
  if (!S_ISREG(info.st_mode)) return !S_ISDIR(info.st_mode);
  if (info.st_size == 0) return true;
  const absl::StatusOr<std::string> ends = ReadEnds(path, info.st_size);
  return ends.ok() && !IsSealBroken(path, *ends) &&
         absl::c_any_of(render::Formats(), [&](const render::Format& format) {
           return RE2::FullMatch(*ends,
                                 RE2("(?s)" + format.outline, RE2::Latin1));
         });
}

}  // namespace boardbench::lab

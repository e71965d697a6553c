// Writes reports, and tells them from the user's own files.
#ifndef BOARDBENCH_COORDINATOR_LAB_OWN_REPORT_H_
#define BOARDBENCH_COORDINATOR_LAB_OWN_REPORT_H_

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "common/os/files.h"
#include "coordinator/lab/lab.h"
#include "reports/render/formats.h"

namespace boardbench::lab {

// Where a report goes if `taken` names, from `usual` on, are the user's.
os::Path StandInFor(const os::Path& usual, int taken);

// The folder's results.json, or what a later run wrote in its place.
os::Path ResultsIn(const os::Path& folder);

// The lab remembers the digest of each report that it writes, and so knows one
// that the user has added to.
class OwnReports {
 public:
  explicit OwnReports(const Lab& lab) : lab_(lab.directory()) {}

  // There is no file, or an empty one, a pipe or a device, or a report that is
  // not known to have been edited.
  bool MayReplace(const os::Path& path) const;

  // A report that may have been edited, since another lab or an earlier release
  // wrote it, is first copied into the lab.
  absl::Status Write(
      const os::Path& path,
      const std::function<void(const render::Sink&)>& produce) const;

 private:
  enum class Origin { kNothingToLose, kUsers, kUnsure };

  Origin OriginOf(const os::Path& path) const;
  Origin Examine(const os::Path& path) const;
  absl::Status KeepCopy(const os::Path& path) const;
  os::Path Mark(const std::string& name) const {
    return lab_ / "written" / name;
  }

  os::Path lab_;
  // Examining a file may read it whole, so that is done once while it stays.
  mutable std::map<std::pair<os::Path, std::filesystem::file_time_type>, Origin>
      origins_;
};

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_OWN_REPORT_H_

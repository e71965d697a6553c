// Writes out the files that `outputs` brought back.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_RETURNED_FILES_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_RETURNED_FILES_H_

#include "absl/status/status.h"
#include "common/os/files.h"
#include "coordinator/lab/lab.h"
#include "reports/model/report.h"

namespace boardbench::archive {

// Into OUT/boardbench-outputs/RUN/DEVICE/CASE, and says so. A file that is
// there already stays. The report is of one run in the lab's store.
absl::Status WriteReturnedFiles(const lab::Lab& lab,
                                const model::Report& report,
                                const os::Path& out);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_RETURNED_FILES_H_

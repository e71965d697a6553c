// Reads results.json back into the runs that it was made from.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_RESULTS_FILE_H_
#define BOARDBENCH_COORDINATOR_RESULTS_RESULTS_FILE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "reports/model/lazy_run.h"

namespace boardbench::results {

// One run or more. Figures are not read: they are computed again from the
// rounds. Every error, here or on loading a device, is InvalidArgument and
// names the line.
absl::StatusOr<std::vector<model::LazyRun>> OpenResultsFile(
    const os::Path& path);

}  // namespace boardbench::results

#endif  // BOARDBENCH_COORDINATOR_RESULTS_RESULTS_FILE_H_

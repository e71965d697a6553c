// Runs as the command line names them: stored ones, and results.json files.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_RUN_SOURCE_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_RUN_SOURCE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/lab/lab.h"
#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"

namespace boardbench::archive {

// The runs in a results.json, or in the one that a folder has.
absl::StatusOr<std::vector<model::LazyRun>> OpenRunFile(const os::Path& path);

// By a name that only the store is asked about. InvalidArgument if it has none.
// Here and below, a secret that was stored with a run is concealed.
absl::StatusOr<model::LazyRun> OpenStoredRun(const lab::Lab& lab,
                                             const std::string& name);

// Each name is a file, or else a run in the lab's store, or else a folder with
// a results.json. A file needs no store, and none is made. A run that is named
// twice comes once. InvalidArgument if a name leads to nothing usable.
absl::StatusOr<std::vector<model::LazyRun>> OpenRunsOrFiles(
    const lab::Lab& lab, const std::vector<std::string>& names);

// The same for one name. InvalidArgument if it has several runs.
absl::StatusOr<model::LazyRun> OpenOneRun(const lab::Lab& lab,
                                          const std::string& name);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_RUN_SOURCE_H_

// Runs as the command line names them: stored ones, and results.json files.
#ifndef BOARDBENCH_COORDINATOR_CLI_RUN_SOURCE_H_
#define BOARDBENCH_COORDINATOR_CLI_RUN_SOURCE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/lab/lab.h"
#include "proto/record.pb.h"

namespace boardbench {

// `name` is a results.json, a folder that has one, or else a run in the lab's
// store. A file needs no store, and none is made. InvalidArgument if it names
// nothing usable, or a file with several runs.
absl::StatusOr<v1::RunRecord> LoadRunOrFile(const Lab& lab,
                                            const std::string& name);

// The same for each name, in order. A file may hold several runs, and a run
// that is named twice comes once.
absl::StatusOr<std::vector<v1::RunRecord>> LoadRunsOrFiles(
    const Lab& lab, const std::vector<std::string>& names);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_RUN_SOURCE_H_

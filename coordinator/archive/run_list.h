// Lists the stored runs.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_RUN_LIST_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_RUN_LIST_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/store/run_index.h"

namespace boardbench::archive {

// "2 min 5 s", or "unfinished".
std::string TookText(const store::RunListing& run);

std::string RunTable(const std::vector<store::RunListing>& runs);

console::CommandResult ShowRuns(const lab::Lab& lab, bool json);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_RUN_LIST_H_

// Stores other labs' runs, from their results.json.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_IMPORT_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_IMPORT_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench {

CommandResult ImportRuns(const Lab& lab, const std::vector<std::string>& files);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_IMPORT_H_

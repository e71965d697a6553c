// Stores other labs' runs, from their results.json.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_IMPORT_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_IMPORT_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::archive {

console::CommandResult ImportRuns(const lab::Lab& lab,
                                  const std::vector<std::string>& files);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_IMPORT_H_

// Renders runs in a format, to stdout or where the user says.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_EXPORT_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_EXPORT_H_

#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::archive {

struct ReportOptions {
  // Names of runs, or paths of results.json files. Empty: the latest run.
  std::vector<std::string> runs;
  // Empty: by the extension of `out`, else text.
  std::string format;
  // Empty: stdout.
  std::string out;
  std::string baseline;
  // KEY=VALUE.
  std::vector<std::string> need;
};
console::CommandResult ExportRuns(const lab::Lab& lab,
                                  const ReportOptions& options);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_EXPORT_H_

// Cases over time, from the stored runs.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_SHOW_HISTORY_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_SHOW_HISTORY_H_

#include <string>
#include <vector>

#include "coordinator/archive/case_histories.h"
#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::archive {

struct HistoryOptions {
  // Empty: all of them, in brief.
  std::vector<std::string> cases;
  std::vector<std::string> on;
  unsigned last = kUsualHistoryRuns;
  bool json = false;
};
console::CommandResult ShowHistory(const lab::Lab& lab,
                                   const HistoryOptions& options);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_SHOW_HISTORY_H_

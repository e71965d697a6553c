// What the lab's store remembers of the cases in a report.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_HISTORY_SOURCE_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_HISTORY_SOURCE_H_

#include "coordinator/lab/lab.h"
#include "reports/model/report.h"

namespace boardbench {

// Fills in Report::histories, if the report's newest run is a stored one. A
// report is worth having without them, so a failure is only mentioned.
void AddHistories(const Lab& lab, Report& report);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_HISTORY_SOURCE_H_

// From the events of a run to its report.
#ifndef BOARDBENCH_REPORTS_SUMMARIZE_H_
#define BOARDBENCH_REPORTS_SUMMARIZE_H_

#include "proto/record.pb.h"
#include "reports/report.h"

namespace boardbench {

// Takes any record, of a finished run or not, and gives one result for each
// device and case.
Report Summarize(const v1::RunRecord& record);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_SUMMARIZE_H_

// From the events of runs to their results, with nothing compared, warned of or
// explained: one for every device of each run and every case of any.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_TABULATE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_TABULATE_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"
#include "reports/model/report.h"

namespace boardbench::measure {

// Moves the rounds out of the records.
model::Report Tabulate(std::span<v1::RunRecord> records);

// In memory that does not grow with the number of samples.
absl::StatusOr<model::Report> Tabulate(const std::vector<model::LazyRun>& runs);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_TABULATE_H_

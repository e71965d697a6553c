// A report of some runs, with what the lab's store remembers of their cases.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_LOAD_REPORT_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_LOAD_REPORT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/lab/lab.h"
#include "reports/model/lazy_run.h"
#include "reports/model/report.h"

namespace boardbench::archive {

// `names` are as for OpenRunsOrFiles. Report::histories is filled in if the
// newest run is a stored one. A report is worth having without them, so that
// failure is only mentioned. `need` is KEY=VALUE for terms that replace the
// first run's. With a need, the lab's own boards take today's prices.
absl::StatusOr<model::Report> LoadReport(const lab::Lab& lab,
                                         const std::vector<std::string>& names,
                                         const std::string& baseline,
                                         const std::vector<std::string>& need);

// The same, of runs that are open already. There must be one.
absl::StatusOr<model::Report> ReportOn(
    const lab::Lab& lab, const std::vector<model::LazyRun>& runs,
    const std::string& baseline = "",
    const std::vector<std::string>& need = {});

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_LOAD_REPORT_H_

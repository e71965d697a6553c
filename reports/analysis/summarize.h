// From the events of a run to its report.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_SUMMARIZE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_SUMMARIZE_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/record.pb.h"
#include "reports/model/lazy_run.h"
#include "reports/model/report.h"

namespace boardbench::analysis {

struct SummaryOptions {
  // A device's name, or empty. Where several runs have it, the first's.
  std::string baseline;
  // With one, the report has a decision.
  std::optional<v1::Need> need;
  // In place of the price that a device had in its run, if it is still known.
  std::function<void(const v1::RunPlan&, model::ReportedDevice&)> reprice;
};

// Takes any record, of a finished run or not, and gives one result for each
// device and case. Moving the record in saves a copy of every round.
model::Report Summarize(v1::RunRecord record,
                        const SummaryOptions& options = {});

// One or more runs side by side: every device of each, by every case of any.
model::Report Summarize(std::vector<v1::RunRecord> records,
                        const SummaryOptions& options = {});

// The same, in memory that does not grow with the number of samples.
absl::StatusOr<model::Report> Summarize(const std::vector<model::LazyRun>& runs,
                                        const SummaryOptions& options = {});

// InvalidArgument unless `baseline` is empty or one of `devices`.
absl::Status CheckBaseline(const std::string& baseline,
                           const std::vector<std::string>& devices);

// InvalidArgument unless all prices are in the need's currency. `devices` has
// the name of one for each currency.
absl::Status CheckCurrencies(const v1::Need& need,
                             std::map<std::string, std::string> devices);

}  // namespace boardbench::analysis

#endif  // BOARDBENCH_REPORTS_ANALYSIS_SUMMARIZE_H_

#include "coordinator/archive/load_report.h"

#include <algorithm>
#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/store/store.h"
#include "reports/analysis/gate/history.h"
#include "reports/analysis/summarize.h"

namespace boardbench::archive {
namespace {

constexpr size_t kMostRuns = 50;
// Bounds the time and memory that a large fleet's past adds to its report.
constexpr size_t kMostObservations = 100'000;

std::vector<model::SeriesKey> KeysOf(const model::Report& report) {
  std::vector<model::SeriesKey> keys;
  std::set<std::pair<std::string, size_t>> seen;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const model::Result& result = report.results[i];
    const std::string& device = report.devices[report.DeviceOf(i)].own_name;
    if (!result.backend_missing &&
        seen.emplace(device, result.case_index).second)
      keys.push_back({device, report.CaseOf(result).id()});
  }
  return keys;
}

absl::Status ReadHistories(const lab::Lab& lab, model::Report& report) {
  if (!os::Exists(lab.store_path())) return absl::OkStatus();
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  const v1::RunPlan& newest =
      std::max_element(
          report.runs.rbegin(), report.runs.rend(),
          [](const model::ReportedRun& a, const model::ReportedRun& b) {
            return a.plan.started_unix_s() < b.plan.started_unix_s();
          })
          ->plan;
  const std::vector<model::SeriesKey> keys = KeysOf(report);
  if (keys.empty() || !store.index().FindRun(newest.run_id()).ok())
    return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<model::Series> all,
                   store.series().LoadSeries(
                       keys, {.until_unix_s = newest.started_unix_s(),
                              .until_run_id = newest.run_id(),
                              .most = std::min(kMostRuns, kMostObservations /
                                                              keys.size())}));
  for (model::Series& series : all) {
    if (series.observations.size() > 1)
      report.histories.push_back(gate::TraceHistory(std::move(series)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<model::Report> LoadReport(const lab::Lab& lab,
                                         const std::vector<std::string>& names,
                                         const std::string& baseline) {
  ASSIGN_OR_RETURN(const std::vector<model::LazyRun> runs,
                   OpenRunsOrFiles(lab, names));
  ASSIGN_OR_RETURN(model::Report report,
                   analysis::Summarize(runs, {.baseline = baseline}));
  if (!report.baseline) {
    std::vector<std::string> devices;
    for (const auto& device : report.devices) devices.push_back(device.name);
    RETURN_IF_ERROR(analysis::CheckBaseline(baseline, devices));
  }
  if (const absl::Status read = ReadHistories(lab, report); !read.ok()) {
    std::cerr << "boardbench: the report has no history: "
              << Printable(StdView(read.message())) << "\n";
  }
  return report;
}

}  // namespace boardbench::archive

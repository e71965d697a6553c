#include "coordinator/archive/load_report.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/store/store.h"
#include "coordinator/suite/need.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/gate/history.h"
#include "reports/analysis/measure/work.h"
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
  ASSIGN_OR_RETURN(
      std::vector<model::Series> all,
      store.series().LoadSeries(
          keys, {.until_unix_s = newest.started_unix_s(),
                 .until_run_id = newest.run_id(),
                 .most = std::min(kMostRuns, kMostObservations / keys.size()),
                 .without_strangers = !newest.imported()}));
  // The store's may hold a secret.
  std::map<std::string, std::string> labels;
  for (const model::ReportedCase& one : report.cases)
    labels.emplace(one.spec.id(), measure::LabelOf(one.spec));
  for (model::Series& series : all) {
    series.label = labels[series.key.case_id];
    if (series.observations.size() > 1)
      report.histories.push_back(gate::TraceHistory(std::move(series)));
  }
  return absl::OkStatus();
}

// The ids of those that this lab measured.
std::set<std::string> OwnRuns(const lab::Lab& lab,
                              const std::vector<model::LazyRun>& runs) {
  std::set<std::string> own;
  if (!os::Exists(lab.store_path())) return own;
  const auto store = store::OpenExistingStore(lab.store_path());
  for (const model::LazyRun& run : runs) {
    const v1::RunPlan& plan = run.outline.plan();
    if (store.ok() && !plan.imported() &&
        store->index().FindRun(plan.run_id()).ok())
      own.insert(plan.run_id());
  }
  return own;
}

// Another lab's nano-1 is not ours.
auto TodaysPrices(std::vector<fleet::Device> fleet,
                  std::set<std::string> own_runs) {
  return [fleet = std::move(fleet), own_runs = std::move(own_runs)](
             const v1::RunPlan& run, model::ReportedDevice& device) {
    const auto today =
        std::ranges::find(fleet, device.own_name, &fleet::Device::name);
    if (today == fleet.end() ||
        !(own_runs.contains(run.run_id()) || today->address == device.address))
      return;
    device.price = today->price;
    device.currency = today->currency;
  };
}

}  // namespace

absl::StatusOr<model::Report> LoadReport(const lab::Lab& lab,
                                         const std::vector<std::string>& names,
                                         const std::string& baseline,
                                         const std::vector<std::string>& need) {
  ASSIGN_OR_RETURN(const std::vector<model::LazyRun> runs,
                   OpenRunsOrFiles(lab, names));
  return ReportOn(lab, runs, baseline, need);
}

absl::StatusOr<model::Report> ReportOn(const lab::Lab& lab,
                                       const std::vector<model::LazyRun>& runs,
                                       const std::string& baseline,
                                       const std::vector<std::string>& need) {
  analysis::SummaryOptions options{.baseline = baseline};
  const v1::RunPlan& first = runs.front().outline.plan();
  if (first.has_need()) options.need = first.need();
  ASSIGN_OR_RETURN(options.need, suite::NeedWithFlags(options.need, need));
  if (options.need) {
    ASSIGN_OR_RETURN(std::vector<fleet::Device> fleet, lab.LoadFleet());
    options.reprice = TodaysPrices(std::move(fleet), OwnRuns(lab, runs));
  }
  ASSIGN_OR_RETURN(model::Report report, analysis::Summarize(runs, options));
  if (options.need) {
    RETURN_IF_ERROR(analysis::CheckCurrencies(*options.need,
                                              compare::CurrenciesOf(report)));
  }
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

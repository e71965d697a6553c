#include "reports/analysis/summarize.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/compare/guesses.h"
#include "reports/analysis/compare/luck.h"
#include "reports/analysis/compare/tasks.h"
#include "reports/analysis/decision/decide.h"
#include "reports/analysis/explain/crossover.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/measure/tabulate.h"
#include "reports/analysis/warnings.h"

namespace boardbench::analysis {
namespace {

std::optional<size_t> FindDevice(const model::Report& report,
                                 const std::string& name) {
  for (size_t i = 0; i < report.devices.size() && !name.empty(); ++i) {
    const model::ReportedDevice& device = report.devices[i];
    if (device.name == name || device.own_name == name) return i;
  }
  return std::nullopt;
}

model::Report Analyze(model::Report report, const SummaryOptions& options) {
  report.baseline = FindDevice(report, options.baseline);
  for (model::ReportedDevice& device : report.devices) {
    if (options.reprice) options.reprice(report.runs[device.run].plan, device);
  }
  compare::CompareGuesses(report);
  compare::AllowForLuck(report);
  compare::CompareDevices(report);
  compare::CompareWithinGroups(report);
  compare::CompareEnergy(report);
  report.tasks = compare::FindTasks(report);
  report.warnings = FindWarnings(report);
  report.sweeps = explain::FindSweeps(report);
  report.findings = explain::Explain(report);
  report.fleet = compare::SummarizeFleet(report, report.baseline);
  if (options.need) report.decision = decision::Decide(report, *options.need);
  return report;
}

}  // namespace

absl::Status CheckCurrencies(const v1::Need& need,
                             std::map<std::string, std::string> devices) {
  if (!need.currency().empty())
    devices.try_emplace(need.currency(), "the need");
  if (devices.size() < 2) return absl::OkStatus();
  const auto& [currency, owner] = *devices.begin();
  const auto& [other_currency, other] = *devices.rbegin();
  return absl::InvalidArgumentError(
      absl::StrCat("currencies are mixed: ", owner, " is in ", currency,
                   " and ", other, " in ", other_currency,
                   "; boardbench converts none, so give the need "
                   "and every price in one"));
}

absl::Status CheckBaseline(const std::string& baseline,
                           const std::vector<std::string>& devices) {
  if (baseline.empty() ||
      std::find(devices.begin(), devices.end(), baseline) != devices.end()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "--baseline \"", baseline, "\" is none of the run's devices; ",
      SuggestName(baseline, devices)));
}

model::Report Summarize(v1::RunRecord record, const SummaryOptions& options) {
  return Analyze(measure::Tabulate({&record, 1}), options);
}

model::Report Summarize(std::vector<v1::RunRecord> records,
                        const SummaryOptions& options) {
  return Analyze(measure::Tabulate(records), options);
}

absl::StatusOr<model::Report> Summarize(const std::vector<model::LazyRun>& runs,
                                        const SummaryOptions& options) {
  ASSIGN_OR_RETURN(model::Report report, measure::Tabulate(runs));
  return Analyze(std::move(report), options);
}

}  // namespace boardbench::analysis

#include "reports/analysis/summarize.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/energy_ranking.h"
#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/compare/tasks.h"
#include "reports/analysis/explain/crossover.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/measure/device_results.h"
#include "reports/analysis/measure/in_order.h"
#include "reports/analysis/measure/several_runs.h"
#include "reports/analysis/warnings.h"

namespace boardbench {
namespace {

// The page draws every round of up to this many devices.
constexpr size_t kMostDevicesHeld = 16;

void DescribeFirstRun(Report& report) {
  const v1::RunPlan& plan = report.runs.front().plan;
  report.run_id = plan.run_id();
  report.started_unix_s = plan.started_unix_s();
  report.finished_unix_s = report.runs.front().finished_unix_s;
  report.coordinator_version = plan.coordinator_version();
  report.suite_name = plan.suite_name();
  report.suite_text = plan.suite_text();
  report.shuffle_seed = plan.job().shuffle_seed();
}

std::optional<size_t> FindDevice(const Report& report,
                                 const std::string& name) {
  for (size_t i = 0; i < report.devices.size() && !name.empty(); ++i) {
    const ReportedDevice& device = report.devices[i];
    if (device.name == name || device.own_name == name) return i;
  }
  return std::nullopt;
}

void AddOutline(const v1::RunRecord& outline, Report& report) {
  for (const v1::DeviceRecord& device : outline.devices()) {
    report.devices.push_back(
        {.own_name = device.name(), .run = report.runs.size()});
  }
  AddRun(outline.plan(), report);
  if (outline.has_finished_unix_s()) {
    report.runs.back().finished_unix_s = outline.finished_unix_s();
  }
}

// `loads` has one for each device, which is called again later if `set_aside`.
absl::Status AddResults(std::span<const LoadDevice> loads, bool set_aside,
                        Report& report) {
  DescribeFirstRun(report);
  NameDevices(report);
  report.results.reserve(report.devices.size() * report.cases.size());
  absl::Status status;
  size_t next = 0;
  InOrder(
      loads.size(),
      [&](size_t i) -> absl::StatusOr<DeviceResults> {
        ASSIGN_OR_RETURN(v1::DeviceRecord record, loads[i]());
        return ResultsOf(report, i, std::move(record),
                         set_aside ? loads[i] : nullptr);
      },
      [&](absl::StatusOr<DeviceResults> own) {
        status = own.status();
        if (!own.ok()) return false;
        report.devices[next++] = std::move(own->device);
        std::move(own->results.begin(), own->results.end(),
                  std::back_inserter(report.results));
        return true;
      });
  return status;
}

Report TabulateAll(std::span<v1::RunRecord> records) {
  Report report;
  std::vector<LoadDevice> loads;
  for (v1::RunRecord& record : records) {
    AddOutline(record, report);
    for (v1::DeviceRecord& device : *record.mutable_devices()) {
      loads.emplace_back([&device] { return std::move(device); });
    }
  }
  AddResults(loads, /*set_aside=*/false, report).IgnoreError();
  return report;
}

Report Analyze(Report report, const SummaryOptions& options) {
  report.baseline = FindDevice(report, options.baseline);
  CompareDevices(report);
  CompareWithinGroups(report);
  CompareEnergy(report);
  report.tasks = FindTasks(report);
  report.warnings = FindWarnings(report);
  report.sweeps = FindSweeps(report);
  report.findings = Explain(report);
  report.fleet = SummarizeFleet(report, report.baseline);
  return report;
}

}  // namespace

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

Report Tabulate(v1::RunRecord record) { return TabulateAll({&record, 1}); }

Report Summarize(v1::RunRecord record, const SummaryOptions& options) {
  return Analyze(Tabulate(std::move(record)), options);
}

Report Summarize(std::vector<v1::RunRecord> records,
                 const SummaryOptions& options) {
  return Analyze(TabulateAll(records), options);
}

absl::StatusOr<Report> Summarize(const std::vector<LazyRun>& runs,
                                 const SummaryOptions& options) {
  Report report;
  std::vector<LoadDevice> loads;
  for (const LazyRun& run : runs) {
    AddOutline(run.outline, report);
    const auto load = std::make_shared<decltype(run.load)>(run.load);
    for (int i = 0; i < run.outline.devices_size(); ++i) {
      loads.emplace_back([load, i] { return (*load)(i); });
    }
  }
  RETURN_IF_ERROR(AddResults(loads, loads.size() > kMostDevicesHeld, report));
  return Analyze(std::move(report), options);
}

}  // namespace boardbench

#include "reports/analysis/measure/tabulate.h"
#include <iterator>
#include <memory>
#include <utility>
#include "common/base/status_macros.h"
#include "reports/analysis/measure/device_results.h"
#include "reports/analysis/measure/in_order.h"
#include "reports/analysis/measure/several_runs.h"

namespace boardbench {
namespace {

// The page draws every round of up to this many devices.
constexpr size_t kMostDevicesHeld = 16;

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

}  // namespace

Report Tabulate(std::span<v1::RunRecord> records) {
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

absl::StatusOr<Report> Tabulate(const std::vector<LazyRun>& runs) {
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
  return report;
}

}  // namespace boardbench

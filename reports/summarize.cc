#include "reports/summarize.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "common/text.h"
#include "reports/board/energy_ranking.h"
#include "reports/comparisons.h"
#include "reports/explain/crossover.h"
#include "reports/explain/explain.h"
#include "reports/fairness/tasks.h"
#include "reports/fleet/fleet.h"
#include "reports/measurement.h"
#include "reports/several_runs.h"
#include "reports/warnings.h"

namespace boardbench {
namespace {

using CaseIndexes = absl::flat_hash_map<std::string, size_t>;

// A round without a time above zero is evidence of nothing.
void AddRound(v1::Round& round, Result& result) {
  std::vector<double> samples;
  std::copy_if(round.samples_s().begin(), round.samples_s().end(),
               std::back_inserter(samples),
               [](double sample) { return std::isfinite(sample); });
  const double median = samples.empty() ? 0 : Median(samples);
  if (median <= 0) return;
  result.rounds.push_back(std::move(round));
  result.round_medians.push_back(median);
}

// Gives a result its status, and the figures that the status allows.
void Settle(v1::CaseStatus status, const std::string& reason,
            const v1::Case& spec, Result& result) {
  result.status = status;
  result.reason = reason.empty() ? "no reason was given" : reason;
  if (status == v1::CASE_STATUS_UNSPECIFIED ||
      !v1::CaseStatus_IsValid(status)) {
    result.status = v1::CASE_FAILED;
    if (reason.empty()) result.reason = "the agent gave this case no status";
  } else if (status == v1::CASE_OK && result.rounds.empty()) {
    result.status = v1::CASE_FAILED;
    result.reason = "no round has a time above zero";
  } else if (status == v1::CASE_OK) {
    result.reason.clear();
  } else if (status == v1::CASE_WRONG) {
    result.rounds.clear();
    result.round_medians.clear();
  }
  const bool trusted = status == v1::CASE_OK || status == v1::CASE_CANCELLED ||
                       status == v1::CASE_UNREACHABLE;
  if (trusted && !result.rounds.empty()) {
    result.measurement =
        Measure(result.rounds, result.round_medians, spec.work());
    result.measurement->board =
        SummarizeBoard(result.rounds, spec.settings().has_duration_s());
  }
}

// What settles the cases that have no CaseFinished.
v1::JobFinished EndOf(const v1::DeviceRecord& record) {
  for (const v1::Event& event : record.events()) {
    if (event.has_job_finished()) return event.job_finished();
  }
  if (record.has_given_up()) return record.given_up();
  v1::JobFinished end;
  end.set_unfinished_status(v1::CASE_CANCELLED);
  end.set_reason("the run did not finish");
  return end;
}

ReportedDevice DescribeDevice(const v1::DeviceRecord& record, size_t run) {
  ReportedDevice device{.own_name = record.name(),
                        .run = run,
                        .address = record.address(),
                        .tags = {record.tags().begin(), record.tags().end()}};
  if (record.price() > 0 && std::isfinite(record.price())) {
    device.price = record.price();
  }
  for (const v1::Event& event : record.events()) {
    if (event.has_job_finished()) {
      device.not_restored = event.job_finished().not_restored();
    }
    if (!event.has_job_started()) continue;
    const v1::JobStarted& started = event.job_started();
    if (device.facts) ++device.agent_restarts;
    device.facts = started.facts();
    device.checkup = started.checkup();
    device.agent_version = started.agent_version();
    device.reference_kernel_version = started.reference_kernel_version();
  }
  if (device.facts) {
    device.ailments = Diagnose(*device.facts, device.checkup, std::nullopt);
  }
  if (!device.not_restored.empty()) {
    device.ailments.push_back(
        {"not_restored", true,
         "did not get its own power settings back: " + device.not_restored,
         "sudo systemctl restart boardbench-power"});
  }
  return device;
}

// Takes the rounds out of the record.
void FillResults(v1::DeviceRecord& record, const ReportedRun& run,
                 std::span<Result> results) {
  const auto& cases = run.plan.job().cases();
  CaseIndexes indexes;
  for (int i = 0; i < cases.size(); ++i) {
    indexes.emplace(cases[i].id(), run.cases[i]);
  }
  std::vector<const v1::CaseFinished*> finished(results.size());
  for (v1::Event& event : *record.mutable_events()) {
    const auto found =
        indexes.find(event.has_round() ? event.round().case_id()
                                       : event.case_finished().case_id());
    if (found == indexes.end()) continue;
    if (event.has_round()) {
      AddRound(*event.mutable_round(), results[found->second]);
    }
    if (event.has_case_finished()) {
      finished[found->second] = &event.case_finished();
    }
  }
  const v1::JobFinished end = EndOf(record);
  for (int i = 0; i < cases.size(); ++i) {
    Result& result = results[run.cases[i]];
    result.not_run = result.backend_missing = false;
    result.rounds.shrink_to_fit();
    if (const v1::CaseFinished* own = finished[run.cases[i]]) {
      result.stop_reason = own->stop_reason();
      Settle(own->status(), own->reason(), cases[i], result);
    } else {
      Settle(end.unfinished_status(), end.reason(), cases[i], result);
    }
  }
}

// A case that was turned down for a rarer reason keeps its own row.
std::vector<MissingBackend> FindMissingBackends(
    const std::vector<ReportedCase>& cases, std::span<Result> results) {
  std::map<std::string, std::vector<Result*>> by_backend;
  for (Result& result : results) {
    if (result.not_run) continue;
    by_backend[cases[result.case_index].spec.backend()].push_back(&result);
  }
  std::vector<MissingBackend> missing;
  for (const auto& [backend, own] : by_backend) {
    if (std::any_of(own.begin(), own.end(), [](const Result* result) {
          return result->status != v1::CASE_UNSUPPORTED;
        })) {
      continue;
    }
    MissingBackend commonest;
    std::map<std::string, size_t> counts;
    for (const Result* result : own) {
      const size_t count = ++counts[result->reason];
      if (count > commonest.cases) commonest = {backend, result->reason, count};
    }
    if (commonest.cases == 1 && own.size() > 1) continue;
    missing.push_back(commonest);
    for (Result* result : own) {
      result->backend_missing = result->reason == commonest.reason;
    }
  }
  return missing;
}

// Empties the record, so that its rounds are never in memory twice.
void AddResults(v1::DeviceRecord& record, size_t device, Report& report) {
  ReportedDevice& reported = report.devices[device];
  for (size_t i = 0; i < report.cases.size(); ++i) {
    report.results.push_back({.device = reported.name,
                              .case_index = i,
                              .status = v1::CASE_UNSUPPORTED,
                              .reason = "its run did not have this case",
                              .backend_missing = true,
                              .not_run = true});
  }
  const std::span<Result> results =
      std::span(report.results).last(report.cases.size());
  FillResults(record, report.runs[reported.run], results);
  reported.missing_backends = FindMissingBackends(report.cases, results);
  v1::DeviceRecord().Swap(&record);
}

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

Report Tabulate(std::vector<v1::RunRecord> records) {
  Report report;
  for (v1::RunRecord& record : records) {
    for (const v1::DeviceRecord& device : record.devices()) {
      report.devices.push_back(DescribeDevice(device, report.runs.size()));
    }
    AddRun(std::move(*record.mutable_plan()), report);
    if (record.has_finished_unix_s()) {
      report.runs.back().finished_unix_s = record.finished_unix_s();
    }
  }
  DescribeFirstRun(report);
  NameDevices(report);
  report.results.reserve(report.devices.size() * report.cases.size());
  size_t index = 0;
  for (v1::RunRecord& record : records) {
    for (v1::DeviceRecord& device : *record.mutable_devices()) {
      AddResults(device, index++, report);
    }
  }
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

Report Summarize(v1::RunRecord record, const SummaryOptions& options) {
  std::vector<v1::RunRecord> records;
  records.push_back(std::move(record));
  return Summarize(std::move(records), options);
}

Report Summarize(std::vector<v1::RunRecord> records,
                 const SummaryOptions& options) {
  Report report = Tabulate(std::move(records));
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

}  // namespace boardbench

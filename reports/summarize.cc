#include "reports/summarize.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "reports/board/energy_ranking.h"
#include "reports/comparisons.h"
#include "reports/explain/crossover.h"
#include "reports/explain/explain.h"
#include "reports/measurement.h"
#include "reports/warnings.h"

namespace boardbench {
namespace {

using CaseIndexes = absl::flat_hash_map<std::string, size_t>;

// A round without a time above zero is evidence of nothing.
void AddRound(const v1::Round& round, Result& result) {
  std::vector<double> samples;
  std::copy_if(round.samples_s().begin(), round.samples_s().end(),
               std::back_inserter(samples),
               [](double sample) { return std::isfinite(sample); });
  const double median = samples.empty() ? 0 : Median(samples);
  if (median <= 0) return;
  result.rounds.push_back(round);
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

ReportedDevice DescribeDevice(const v1::DeviceRecord& record) {
  ReportedDevice device{.name = record.name(),
                        .address = record.address(),
                        .tags = {record.tags().begin(), record.tags().end()}};
  for (const v1::Event& event : record.events()) {
    if (const std::string& cause = event.job_finished().not_restored();
        !cause.empty()) {
      device.ailments.push_back(
          {"not_restored", true,
           "did not get its own power settings back: " + cause,
           "sudo systemctl restart boardbench-power"});
    }
    if (!event.has_job_started()) continue;
    if (device.facts) ++device.agent_restarts;
    device.facts = event.job_started().facts();
    device.ailments =
        Diagnose(*device.facts, event.job_started().checkup(), std::nullopt);
    device.agent_version = event.job_started().agent_version();
  }
  return device;
}

void FillResults(const v1::DeviceRecord& record,
                 const std::vector<ReportedCase>& cases,
                 const CaseIndexes& indexes, std::span<Result> results) {
  std::vector<const v1::CaseFinished*> finished(cases.size());
  for (const v1::Event& event : record.events()) {
    const auto found =
        indexes.find(event.has_round() ? event.round().case_id()
                                       : event.case_finished().case_id());
    if (found == indexes.end()) continue;
    if (event.has_round()) AddRound(event.round(), results[found->second]);
    if (event.has_case_finished()) {
      finished[found->second] = &event.case_finished();
    }
  }
  const v1::JobFinished end = EndOf(record);
  for (size_t i = 0; i < cases.size(); ++i) {
    Result& result = results[i];
    result.device = record.name();
    result.case_index = i;
    if (const v1::CaseFinished* own = finished[i]) {
      result.stop_reason = own->stop_reason();
      Settle(own->status(), own->reason(), cases[i].spec, result);
    } else {
      Settle(end.unfinished_status(), end.reason(), cases[i].spec, result);
    }
  }
}

// A case that was turned down for a rarer reason keeps its own row.
std::vector<MissingBackend> FindMissingBackends(
    const std::vector<ReportedCase>& cases, std::span<Result> results) {
  std::map<std::string, std::vector<Result*>> by_backend;
  for (Result& result : results) {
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

}  // namespace

Report Summarize(const v1::RunRecord& record) {
  const v1::RunPlan& plan = record.plan();
  Report report{.run_id = plan.run_id(),
                .started_unix_s = plan.started_unix_s(),
                .coordinator_version = plan.coordinator_version(),
                .suite_name = plan.suite_name(),
                .suite_text = plan.suite_text(),
                .shuffle_seed = plan.job().shuffle_seed()};
  if (record.has_finished_unix_s()) {
    report.finished_unix_s = record.finished_unix_s();
  }

  CaseIndexes indexes;
  for (v1::Case spec : plan.job().cases()) {
    if (spec.label().empty()) spec.set_label(spec.name());
    if (spec.label().empty()) spec.set_label("unnamed case");
    indexes.emplace(spec.id(), report.cases.size());
    report.cases.push_back({std::move(spec)});
  }

  report.results.resize(record.devices().size() * report.cases.size());
  for (const v1::DeviceRecord& device : record.devices()) {
    const std::span<Result> results =
        std::span(report.results)
            .subspan(report.IndexOf(report.devices.size(), 0),
                     report.cases.size());
    FillResults(device, report.cases, indexes, results);
    report.devices.emplace_back(DescribeDevice(device)).missing_backends =
        FindMissingBackends(report.cases, results);
  }

  CompareDevices(report);
  CompareWithinGroups(report);
  CompareEnergy(report);
  report.warnings = FindWarnings(report);
  report.sweeps = FindSweeps(report);
  report.findings = Explain(report);
  return report;
}

}  // namespace boardbench

#include "reports/analysis/measure/device_results.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/base/selector.h"
#include "common/base/status_macros.h"
#include "reports/analysis/measure/ailments.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/case_rounds.h"
#include "reports/analysis/measure/load.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "workloads/command/rules.h"

namespace boardbench::measure {
namespace {

// How a case or a job ended.
struct Ending {
  v1::CaseStatus status = v1::CASE_STATUS_UNSPECIFIED;
  model::Reason reason;
};

Ending EndingOf(v1::CaseStatus status, const std::string& given) {
  if (status == v1::CASE_STATUS_UNSPECIFIED ||
      !v1::CaseStatus_IsValid(status)) {
    return {v1::CASE_FAILED,
            {given.empty() ? model::Reason::Kind::kNoStatus
                           : model::Reason::Kind::kGiven,
             given}};
  }
  if (status == v1::CASE_OK) return {status};
  return {status,
          {given.empty() ? model::Reason::Kind::kNotGiven
                         : model::Reason::Kind::kGiven,
           given}};
}

Ending EndingOf(const v1::JobFinished& end) {
  return EndingOf(end.unfinished_status(), end.reason());
}

// Those that the result's status allows.
void AddFigures(const model::Rounds::List& rounds, const v1::Case& spec,
                model::Result& result) {
  result.round_medians.reserve(rounds.size());
  result.round_times.reserve(rounds.size());
  for (const v1::Round& round : rounds) {
    result.round_medians.push_back(MedianSample(round));
    result.round_times.push_back(TimesOf(round, result.round_medians.back()));
  }
  const bool trusted = result.status == v1::CASE_OK ||
                       result.status == v1::CASE_CANCELLED ||
                       result.status == v1::CASE_UNREACHABLE ||
                       result.status == v1::CASE_RUNNING;
  if (!trusted || rounds.empty()) return;
  result.measurement = Measure(rounds, result.round_medians, spec);
  result.measurement->board =
      SummarizeBoard(std::span(rounds).subspan(RoundsAtEarlierNumbers(rounds)),
                     spec.settings().has_duration_s());
  const auto specs = command::MetricSpecs(catalog::Params(spec.params()));
  for (model::Metric& metric : result.measurement->metrics) {
    const auto own = specs.find(metric.name);
    if (own == specs.end()) continue;
    metric.unit = own->second.unit;
    metric.better = own->second.better;
  }
}

// For the cases that have no end of their own, where the job has none either.
Ending EndSoFar(const v1::DeviceRecord& record, bool run_has_ended) {
  if (record.has_given_up()) return EndingOf(record.given_up());
  if (run_has_ended)
    return {v1::CASE_CANCELLED, {model::Reason::Kind::kRunUnfinished}};
  if (record.events().empty())
    return {v1::CASE_QUEUED, {model::Reason::Kind::kNotStarted}};
  // A job's cases take turns, round by round, so all are under way.
  return {v1::CASE_RUNNING, {model::Reason::Kind::kUnderWay}};
}

// Says how each case ended, even one that has no CaseFinished.
class Endings {
 public:
  Endings(const v1::DeviceRecord& record, bool run_has_ended)
      : end_(EndSoFar(record, run_has_ended)) {
    bool ended = false;
    for (const v1::Event& event : record.events()) {
      if (event.has_case_finished()) {
        own_[event.case_finished().case_id()] = &event.case_finished();
      } else if (event.has_job_finished() && !std::exchange(ended, true)) {
        end_ = EndingOf(event.job_finished());
      }
    }
  }

  void Settle(const std::string& case_id, bool has_rounds,
              model::Result& result) const {
    Ending ending = end_;
    if (const auto own = own_.find(case_id); own != own_.end()) {
      const v1::CaseFinished& end = *own->second;
      result.stop_reason = end.stop_reason();
      result.outputs.assign(end.outputs().begin(), end.outputs().end());
      ending = EndingOf(end.status(), end.reason());
    }
    if (ending.status == v1::CASE_OK && !has_rounds)
      ending = {v1::CASE_FAILED, {model::Reason::Kind::kNoTime}};
    result.status = ending.status;
    result.reason = std::move(ending.reason);
  }

  bool Has(const std::string& case_id) const { return own_.contains(case_id); }

  void AddCaveats(const v1::Case& spec, model::Measurement& measured) const {
    if (Has(spec.id())) AddEndCaveats(spec, *own_.at(spec.id()), measured);
  }

 private:
  absl::flat_hash_map<std::string, const v1::CaseFinished*> own_;
  Ending end_;
};

void Describe(const v1::DeviceRecord& record, model::ReportedDevice& device) {
  device.address = record.address();
  device.tags.assign(record.tags().begin(), record.tags().end());
  if (record.price() > 0 && std::isfinite(record.price())) {
    device.price = record.price();
    device.currency = record.currency();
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
        {model::AilmentKind::kNotRestored, true, device.not_restored});
  }
}

// A case that was turned down for a rarer reason keeps its own row.
std::vector<model::MissingBackend> FindMissingBackends(
    const std::vector<model::ReportedCase>& cases,
    std::span<model::Result> results) {
  std::map<std::string, std::vector<model::Result*>> by_backend;
  for (model::Result& result : results) {
    if (result.not_run) continue;
    by_backend[cases[result.case_index].spec.backend()].push_back(&result);
  }
  std::vector<model::MissingBackend> missing;
  for (const auto& [backend, own] : by_backend) {
    if (std::any_of(own.begin(), own.end(), [](const model::Result* result) {
          return result->status != v1::CASE_UNSUPPORTED;
        })) {
      continue;
    }
    model::MissingBackend commonest;
    std::map<model::Reason, size_t> counts;
    for (const model::Result* result : own) {
      const size_t count = ++counts[result->reason];
      if (count > commonest.cases) commonest = {backend, result->reason, count};
    }
    if (commonest.cases == 1 && own.size() > 1) continue;
    missing.push_back(commonest);
    for (model::Result* result : own) {
      result->backend_missing = result->reason == commonest.reason;
    }
  }
  return missing;
}

}  // namespace

absl::StatusOr<DeviceResults> ResultsOf(const model::Report& report,
                                        size_t device,
                                        model::PackedDevice loaded,
                                        model::LoadDevice reload) {
  v1::DeviceRecord& record = loaded.record;
  DeviceResults own{report.devices[device]};
  Describe(record, own.device);
  for (size_t i = 0; i < report.cases.size(); ++i) {
    own.results.push_back({.device = own.device.name,
                           .case_index = i,
                           .status = v1::CASE_UNSUPPORTED,
                           .reason = {model::Reason::Kind::kNotInItsRun},
                           .backend_missing = true,
                           .not_run = true});
  }
  const model::ReportedRun& run = report.runs[own.device.run];
  const Endings endings(record, run.finished_unix_s.has_value());
  RoundsByCase rounds = TakeRounds(record);
  const auto source =
      reload ? std::make_shared<RoundSource>(std::move(reload)) : nullptr;
  for (size_t i = 0; i < run.cases.size(); ++i) {
    const v1::Case& spec = run.plan.job().cases(static_cast<int>(i));
    model::Rounds::List list = std::move(rounds[spec.id()]);
    RETURN_IF_ERROR(UnpackRounds(loaded, spec.id(), list));
    model::Result& result = own.results[run.cases[i]];
    // A device may have been renamed in a results.json.
    if (!Selects(spec.on(), own.device.own_name, own.device.tags) &&
        !endings.Has(spec.id())) {
      result.reason = {model::Reason::Kind::kForOtherDevices};
      continue;
    }
    result.not_run = result.backend_missing = false;
    endings.Settle(spec.id(), !list.empty(), result);
    if (result.status == v1::CASE_WRONG || list.empty()) continue;
    AddFigures(list, spec, result);
    if (result.status == v1::CASE_OK)
      endings.AddCaveats(spec, *result.measurement);
    const size_t size = list.size();
    result.rounds = source == nullptr
                        ? model::Rounds(std::move(list))
                        : model::Rounds(size, [source, id = spec.id(), size] {
                            return source->Fetch(id, size);
                          });
  }
  own.device.missing_backends = FindMissingBackends(report.cases, own.results);
  return own;
}

}  // namespace boardbench::measure

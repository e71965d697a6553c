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
#include "reports/analysis/measure/case_rounds.h"
#include "reports/analysis/measure/measurement.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

void SetStatus(v1::CaseStatus status, const std::string& reason,
               bool has_rounds, Result& result) {
  result.status = status;
  result.reason = reason.empty() ? "no reason was given" : reason;
  if (status == v1::CASE_STATUS_UNSPECIFIED ||
      !v1::CaseStatus_IsValid(status)) {
    result.status = v1::CASE_FAILED;
    if (reason.empty()) result.reason = "the agent gave this case no status";
  } else if (status == v1::CASE_OK && !has_rounds) {
    result.status = v1::CASE_FAILED;
    result.reason = "no round has a time above zero";
  } else if (status == v1::CASE_OK) {
    result.reason.clear();
  }
}

// Those that the result's status allows.
void AddFigures(const Rounds::List& rounds, const v1::Case& spec,
                Result& result) {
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
  result.measurement = Measure(rounds, result.round_medians, spec.work());
  result.measurement->board =
      SummarizeBoard(rounds, spec.settings().has_duration_s());
  const auto specs = MetricSpecs(Params(spec.params()));
  for (Metric& metric : result.measurement->metrics) {
    const auto own = specs.find(metric.name);
    if (own == specs.end()) continue;
    metric.unit = own->second.unit;
    metric.better = own->second.better;
  }
}

// For the cases that have no end of their own, where the job has none either.
v1::JobFinished EndSoFar(const v1::DeviceRecord& record, bool run_has_ended) {
  v1::JobFinished end;
  if (run_has_ended) {
    end.set_unfinished_status(v1::CASE_CANCELLED);
    end.set_reason("the run did not finish");
  } else if (record.events().empty()) {
    end.set_unfinished_status(v1::CASE_QUEUED);
    end.set_reason(
        "the device has not been seen to start; if no boardbench is following "
        "the run, `boardbench resume` collects it");
  } else {
    // A job's cases take turns, round by round, so all are under way.
    end.set_unfinished_status(v1::CASE_RUNNING);
    end.set_reason(
        "the run has not ended; if no boardbench is following it, `boardbench "
        "resume` collects the rest");
  }
  return end;
}

// Says how each case ended, even one that has no CaseFinished.
class Endings {
 public:
  Endings(const v1::DeviceRecord& record, bool run_has_ended)
      : end_(EndSoFar(record, run_has_ended)) {
    if (record.has_given_up()) end_ = record.given_up();
    bool ended = false;
    for (const v1::Event& event : record.events()) {
      if (event.has_case_finished()) {
        own_[event.case_finished().case_id()] = &event.case_finished();
      } else if (event.has_job_finished() && !std::exchange(ended, true)) {
        end_ = event.job_finished();
      }
    }
  }

  void Settle(const std::string& case_id, bool has_rounds,
              Result& result) const {
    const auto own = own_.find(case_id);
    if (own == own_.end()) {
      SetStatus(end_.unfinished_status(), end_.reason(), has_rounds, result);
      return;
    }
    result.stop_reason = own->second->stop_reason();
    result.outputs.assign(own->second->outputs().begin(),
                          own->second->outputs().end());
    SetStatus(own->second->status(), own->second->reason(), has_rounds, result);
  }

  bool Has(const std::string& case_id) const { return own_.contains(case_id); }

  // For a case that is ok, which has a reason only if its cleanup failed.
  void AddCaveats(const v1::Case& spec, Measurement& measured) const {
    const auto own = own_.find(spec.id());
    if (own == own_.end()) return;
    const v1::CaseFinished& end = *own->second;
    if (!end.reason().empty()) measured.caveats["cleanup"] = end.reason();
    if (!end.outputs_missed().empty()) {
      measured.caveats["outputs"] = end.outputs_missed();
    } else if (end.outputs().empty() &&
               spec.params().fields().contains("outputs")) {
      measured.caveats["outputs"] =
          "none was written, or the agent restarted before it sent them";
    }
  }

 private:
  absl::flat_hash_map<std::string, const v1::CaseFinished*> own_;
  v1::JobFinished end_;
};

void Describe(const v1::DeviceRecord& record, ReportedDevice& device) {
  device.address = record.address();
  device.tags.assign(record.tags().begin(), record.tags().end());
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

}  // namespace

DeviceResults ResultsOf(const Report& report, size_t device,
                        v1::DeviceRecord record, LoadDevice reload) {
  DeviceResults own{report.devices[device]};
  Describe(record, own.device);
  for (size_t i = 0; i < report.cases.size(); ++i) {
    own.results.push_back({.device = own.device.name,
                           .case_index = i,
                           .status = v1::CASE_UNSUPPORTED,
                           .reason = "its run did not have this case",
                           .backend_missing = true,
                           .not_run = true});
  }
  const ReportedRun& run = report.runs[own.device.run];
  const Endings endings(record, run.finished_unix_s.has_value());
  RoundsByCase rounds = TakeRounds(record);
  const auto source =
      reload ? std::make_shared<RoundSource>(std::move(reload)) : nullptr;
  for (size_t i = 0; i < run.cases.size(); ++i) {
    const v1::Case& spec = run.plan.job().cases(static_cast<int>(i));
    Rounds::List list = std::move(rounds[spec.id()]);
    Result& result = own.results[run.cases[i]];
    // A device may have been renamed in a results.json.
    if (!Selects(spec.on(), own.device.own_name, own.device.tags) &&
        !endings.Has(spec.id())) {
      result.reason = "the case is for other devices";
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
                        ? Rounds(std::move(list))
                        : Rounds(size, [source, id = spec.id(), size] {
                            return source->Fetch(id, size);
                          });
  }
  own.device.missing_backends = FindMissingBackends(report.cases, own.results);
  return own;
}

}  // namespace boardbench

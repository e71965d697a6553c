#include "reports/analysis/compare/disputes.h"

#include <set>

#include "common/base/status_macros.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/guesses.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/observation.h"
#include "reports/analysis/measure/tabulate.h"

namespace boardbench::compare {

Rejection RejectionOf(const model::Result& result) {
  const bool outvoted = result.measurement->language->dispute->outvoted;
  return {outvoted ? v1::CASE_WRONG : v1::CASE_FAILED,
          {model::Reason::Kind::kGiven,
           result.measurement->caveats.at(DisputeCaveat(outvoted))}};
}

absl::StatusOr<RunObserver> RunObserver::Of(const model::LazyRun& run) {
  RunObserver observer(run);
  std::set<std::string> models;
  for (const v1::Case& spec : run.outline.plan().job().cases()) {
    if (measure::IsLanguageModel(spec)) models.insert(spec.id());
  }
  if (models.empty()) return observer;

  // Without the other cases' rounds, which a fleet has too many of.
  v1::RunRecord answers = run.outline;
  for (int i = 0; i < answers.devices_size(); ++i) {
    ASSIGN_OR_RETURN(v1::DeviceRecord device, run.load(i));
    for (v1::Event& event : *device.mutable_events()) {
      if (!event.has_round() || models.contains(event.round().case_id()))
        *answers.mutable_devices(i)->add_events() = std::move(event);
    }
  }
  model::Report report = measure::Tabulate({&answers, 1});
  CompareGuesses(report);
  for (size_t i = 0; i < report.results.size(); ++i) {
    const model::Result& result = report.results[i];
    if (IsDisputed(result))
      observer.rejections_[{report.DeviceOf(i), result.case_index}] =
          RejectionOf(result);
  }
  return observer;
}

absl::StatusOr<std::vector<model::ObservedResult>> RunObserver::Observe(
    int device) const {
  ASSIGN_OR_RETURN(v1::DeviceRecord record, run_->load(device));
  std::vector<model::ObservedResult> results =
      measure::Observe(run_->outline.plan(), std::move(record));
  for (size_t i = 0; i < results.size(); ++i) {
    const auto found = rejections_.find({device, i});
    if (found == rejections_.end()) continue;
    const model::Observation& seen = results[i].observation;
    results[i] = {.observation = {.occasion = seen.occasion,
                                  .status = found->second.status,
                                  .workload_version = seen.workload_version,
                                  .rounds = seen.rounds},
                  .reason = found->second.reason};
  }
  return results;
}

}  // namespace boardbench::compare

#include "reports/analysis/measure/observation.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "common/pki/sha256.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/calm.h"
#include "reports/analysis/measure/load.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/tabulate.h"
#include "reports/model/report.h"
#include "workloads/command/rules.h"
#include "workloads/command/watched.h"

namespace boardbench::measure {
namespace {

std::shared_ptr<const model::Occasion> OccasionOn(
    const v1::RunPlan& plan, const v1::DeviceRecord& device) {
  model::Occasion occasion = OccasionOf(plan);
  for (const v1::Event& event : device.events()) {
    if (!event.has_job_started()) continue;
    occasion.facts = event.job_started().facts();
    occasion.reference_version = event.job_started().reference_kernel_version();
  }
  return std::make_shared<const model::Occasion>(std::move(occasion));
}

// A model's own digest leaves the model out, so that its forms can share one.
// A language model's file is told apart by itself.
std::string DigestOfWork(const v1::Case& spec,
                         const model::Measurement& measured) {
  return IsTensorModel(spec)
             ? pki::Sha256Of(spec.task().model_sha256() + measured.input_digest)
             : measured.input_digest;
}

class ReferenceTimes {
 public:
  explicit ReferenceTimes(const v1::DeviceRecord& device) {
    std::vector<double> all;
    for (const v1::Event& event : device.events()) {
      const double time_s = event.round().reference_kernel_s();
      if (!std::isfinite(time_s) || time_s <= 0) continue;
      all.push_back(time_s);
      by_case_[event.round().case_id()].push_back(time_s);
    }
    if (!all.empty()) whole_job_ = stats::EstimateMedian(all);
  }

  // A slow board times the kernel around few of a case's own rounds.
  std::optional<stats::Estimate> During(const std::string& case_id) const {
    const auto own = by_case_.find(case_id);
    return own != by_case_.end() &&
                   own->second.size() >= stats::kRoundsForInterval
               ? stats::EstimateMedian(own->second)
               : whole_job_;
  }

 private:
  std::map<std::string, std::vector<double>> by_case_;
  std::optional<stats::Estimate> whole_job_;
};

}  // namespace

std::string FileOf(const v1::Task& task) {
  constexpr size_t kDigestShown = 8;
  return task.precision() + " " + task.model_sha256().substr(0, kDigestShown);
}

model::Trace TraceOf(const v1::Case& spec, const model::Result& result) {
  const auto measured = [](double value) {
    return std::isfinite(value) && value > 0 ? value : 0;
  };
  model::Trace trace{.scores = result.measurement->scores,
                     .predictions = result.measurement->predictions};
  trace.made_up_input = result.measurement->known_caveats.made_up_input;
  trace.profile = result.measurement->profile;
  std::set<std::string> metrics;
  for (const auto& [name, metric] :
       command::MetricSpecs(catalog::Params(spec.params())))
    metrics.insert(name);
  for (const command::WatchedFigure& figure : command::WatchedFigures(spec, {}))
    metrics.insert(figure.name);
  const std::shared_ptr<const model::Rounds::List> rounds =
      result.rounds.Borrow();
  for (const v1::Round& round : *rounds) {
    if (trace.correct.empty())
      trace.correct.assign(round.correct().begin(), round.correct().end());
  }
  const size_t earlier = RoundsAtEarlierNumbers(*rounds);
  trace.time_s.assign(result.round_medians.begin() + earlier,
                      result.round_medians.end());
  // A fleet has so many that spare capacity counts.
  for (std::vector<double>* list : {&trace.cpu_s, &trace.preemptions,
                                    &trace.reference_s, &trace.memory_bytes})
    list->reserve(trace.time_s.size());
  std::vector<double> cpu_s;
  for (const v1::Round& round : std::span(*rounds).subspan(earlier)) {
    if (const double most =
            measured(CpuTimeOfRun(round).value_or(round.cpu_s()));
        most > 0)
      cpu_s.push_back(most);
    trace.blocks.push_back(round.block());
    trace.cpu_s.push_back(measured(round.cpu_s()));
    trace.preemptions.push_back(measured(round.preemptions()));
    trace.reference_s.push_back(measured(round.reference_kernel_s()));
    trace.memory_bytes.push_back(
        command::ValueIn(round, {command::WatchedFigure::Kind::kMemory}));
    if (result.measurement->board.energy)
      trace.joules.push_back(JoulesOf(round));
    for (const std::string& name : metrics)
      trace.metrics[name].push_back(command::ValueIn(round, {.name = name}));
    trace.spent += Seconds(measured(round.charged_s()));
  }
  if (cpu_s.size() == trace.time_s.size())
    trace.most_cpu_s = std::ranges::max(cpu_s);
  return trace;
}

std::vector<model::ObservedResult> Observe(const v1::RunPlan& plan,
                                           v1::DeviceRecord device) {
  const std::shared_ptr<const model::Occasion> occasion =
      OccasionOn(plan, device);
  const ReferenceTimes references(device);
  v1::RunRecord alone;
  *alone.mutable_plan()->mutable_job() = plan.job();
  *alone.add_devices() = std::move(device);
  model::Report report = Tabulate({&alone, 1});

  std::vector<model::ObservedResult> observed;
  observed.reserve(report.cases.size());
  for (const size_t index : report.runs.front().cases) {
    model::Result& result = report.results[index];
    const v1::Case& spec = report.CaseOf(result);
    model::ObservedResult& own = observed.emplace_back();
    own.observation = {.occasion = occasion,
                       .status = result.status,
                       .workload_version = spec.workload_version(),
                       .rounds = result.round_medians.size()};
    own.reason = std::move(result.reason);
    if (result.status != v1::CASE_OK) continue;
    own.observation.input_digest = DigestOfWork(spec, *result.measurement);
    own.observation.time = result.measurement->time;
    own.observation.reference = references.During(spec.id());
    own.observation.max_streams = result.measurement->load.max_streams;
    if (const auto& language = result.measurement->language) {
      own.observation.language =
          model::LanguageObservation{FileOf(spec.task()), language->ttft_s,
                                     result.measurement->peak_memory_bytes};
    }
    own.trace = TraceOf(spec, result);
    own.observation.rounds = own.trace.time_s.size();
    own.trace.reference_version = occasion->reference_version;
    const model::Calm calm = CalmTime(own.trace);
    own.observation.fastest_s = calm.fastest;
    own.observation.fastest_reference_s = calm.reference_s;
  }
  return observed;
}

model::Occasion OccasionOf(const v1::RunPlan& plan) {
  return {.run_id = plan.run_id(),
          .started_unix_s = plan.started_unix_s(),
          .label = plan.label(),
          .git_commit = plan.git_commit(),
          .git_dirty = plan.git_dirty()};
}

}  // namespace boardbench::measure

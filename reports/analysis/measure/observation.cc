#include "reports/analysis/measure/observation.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "common/pki/sha256.h"
#include "reports/analysis/measure/tabulate.h"
#include "reports/model/report.h"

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
std::string DigestOfWork(const v1::Case& spec,
                         const model::Measurement& measured) {
  return spec.has_task()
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
    ends_ = EndsOf(std::move(all));
  }

  // A slow board times the kernel before few of a case's own rounds.
  std::optional<stats::Estimate> During(const std::string& case_id) const {
    const auto own = by_case_.find(case_id);
    return own != by_case_.end() &&
                   own->second.size() >= stats::kRoundsForInterval
               ? stats::EstimateMedian(own->second)
               : whole_job_;
  }

  // Of the whole job, as they need many times.
  const std::optional<model::Ends>& ends() const { return ends_; }

 private:
  std::map<std::string, std::vector<double>> by_case_;
  std::optional<stats::Estimate> whole_job_;
  std::optional<model::Ends> ends_;
};

}  // namespace

std::optional<model::Ends> EndsOf(std::vector<double> rounds) {
  constexpr size_t kFewest = 10;
  if (rounds.size() < kFewest) return std::nullopt;
  std::sort(rounds.begin(), rounds.end());
  return model::Ends{rounds.front(), rounds[(rounds.size() * 9 - 1) / 10]};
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
    own.observation.ends = EndsOf(std::move(result.round_medians));
    own.observation.reference_ends = references.ends();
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

#include "agent/rounds/sampling_plan.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/stats/interval.h"
#include "workloads/catalog/params.h"

namespace boardbench::rounds {
namespace {

// The fewest rounds share the samples of a p99, since each costs a start. A
// case whose samples outlast the need has missed it, and gets no more time.
void MakeRoomForTail(const v1::Case& job_case, v1::Sampling& sampling) {
  constexpr double kWithWarmUp = 1.1;
  const v1::Settings& settings = job_case.settings();
  const double interval_s = catalog::Params(job_case.params()).Real("interval");
  const double most_s = settings.timeout_s() / 4;
  double samples =
      std::ceil(kWithWarmUp * stats::kSamplesForP99 / settings.min_rounds());
  if (interval_s > 0) samples = std::min(samples, most_s / interval_s);
  const auto count =
      std::max(sampling.min_samples(), static_cast<uint32_t>(samples));
  sampling.set_min_samples(count);
  sampling.set_max_samples(std::max(sampling.max_samples(), count));
  sampling.set_max_s(std::max(
      sampling.max_s(),
      std::min(most_s, count * std::max(settings.needed_p99_s(), interval_s))));
  // A batch has no tail, and reading the clock takes 1 µs at worst.
  if (!settings.energy()) sampling.set_batch_s(10e-6);
}

}  // namespace

v1::Sampling PlanSampling(const v1::Case& job_case) {
  const v1::Settings& settings = job_case.settings();
  // Rounds are the evidence, so a budget buys many short ones. Past half a
  // second, more samples from the same process add nothing.
  constexpr double kRoundsPerBudget = 30;
  const double rounds = std::clamp<double>(
      kRoundsPerBudget, settings.min_rounds(), settings.max_rounds());
  double target_s =
      std::min(std::clamp(settings.budget_s() / rounds, 0.002, 0.5),
               settings.timeout_s() / 20);
  // The closer together a pair's rounds, the more of the noise they share.
  constexpr double kGatedRoundSeconds = 0.05;
  if (settings.has_question())
    target_s = std::min(target_s, kGatedRoundSeconds);
  // Some power sensors and most meters have a new figure only every few tenths
  // of a second, and up to half of a round may be warm-up.
  constexpr double kEnergyRoundSeconds = 2;
  if (settings.energy()) {
    target_s = std::min(kEnergyRoundSeconds + settings.sensor_lag_s(),
                        settings.timeout_s() / 4);
  }
  if (settings.has_duration_s()) target_s = settings.duration_s();
  v1::Sampling sampling;
  sampling.set_target_s(target_s);
  sampling.set_max_s(3 * target_s);
  sampling.set_min_samples(5);
  sampling.set_max_samples(1000);
  // Reading the clock takes up to 1 µs on a board where it is a system call.
  sampling.set_batch_s(200e-6);
  if (settings.energy() || settings.has_duration_s()) {
    // The round must last, so samples grow rather than run out: the runner
    // takes none shorter than half of batch_s.
    sampling.set_max_samples(4000);
    sampling.set_batch_s(std::max(sampling.batch_s(), target_s / 1000));
    sampling.set_max_s(1.1 * target_s);
  }
  // A language model's tail is within its samples, which are whole answers.
  if (settings.has_needed_p99_s() && !settings.has_duration_s() &&
      !job_case.task().has_language())
    MakeRoomForTail(job_case, sampling);
  return sampling;
}

}  // namespace boardbench::rounds

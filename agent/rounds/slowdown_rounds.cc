#include "agent/rounds/slowdown_rounds.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <variant>

#include "agent/rounds/profile_room.h"
#include "common/base/limits.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::rounds {
namespace {

// Only its mean is wanted, so it need not last.
v1::Case Alone(v1::Case job_case) {
  job_case.clear_loads();
  job_case.mutable_settings()->clear_energy();
  job_case.mutable_settings()->clear_duration_s();
  job_case.mutable_settings()->clear_needed_p99_s();
  return job_case;
}

// A load would be in the layers' times.
v1::Case Unprofiled(v1::Case job_case) {
  if (catalog::RoleOf(job_case) == catalog::WorkloadRole::kModel) {
    (*job_case.mutable_params()->mutable_fields())["profile"] =
        catalog::FlagValue(false);
  }
  return job_case;
}

// A load that takes turns at a core leaves most short operations untouched, so
// a median would not show it.
double MeanSample(const v1::Round& round) {
  return std::accumulate(round.samples_s().begin(), round.samples_s().end(),
                         0.0) /
         round.samples_s_size();
}

v1::Round Joined(v1::Round loaded, const v1::Round& alone) {
  loaded.set_alone_s(MeanSample(alone));
  (*loaded.mutable_metrics())["slowdown"] =
      MeanSample(loaded) / loaded.alone_s();
  loaded.set_charged_s(loaded.charged_s() + alone.charged_s());
  if (alone.has_profile()) {
    const size_t most = kMaxEventBytes * 7 / 8;
    *loaded.mutable_profile() = FitProfile(
        alone.profile(), most - std::min(most, loaded.ByteSizeLong()));
  }
  return loaded;
}

}  // namespace

RoundResult SlowdownRounds::Run(const v1::Case& job_case,
                                const os::Path& cache_dir,
                                const process::Interrupt& interrupt) {
  if (job_case.loads().empty())
    return rounds_.Run(job_case, cache_dir, interrupt);
  // A case's very first process is the loaded one, since that one sends a
  // model's answers and searches for its streams.
  const bool alone_first = rounds_begun_[job_case.id()]++ % 2 == 1;
  v1::Round loaded;
  v1::Round alone;
  for (const bool is_alone : {alone_first, !alone_first}) {
    RoundResult result =
        rounds_.Run(is_alone ? Alone(job_case) : Unprofiled(job_case),
                    cache_dir, interrupt);
    auto* round = std::get_if<v1::Round>(&result);
    if (round == nullptr) return result;
    (is_alone ? alone : loaded) = std::move(*round);
  }
  return Joined(std::move(loaded), alone);
}

absl::Status SlowdownRounds::EndJob() {
  rounds_begun_.clear();
  return rounds_.EndJob();
}

}  // namespace boardbench::rounds

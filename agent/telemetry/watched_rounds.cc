#include "agent/telemetry/watched_rounds.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "agent/board/facts.h"
#include "common/limits.h"
#include "common/param_text.h"
#include "common/power_trace.h"
#include "workloads/catalog/params.h"

namespace boardbench {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kSameMoment{20};
constexpr milliseconds kReadingInterval{250};
constexpr milliseconds kEnergyReadingInterval{100};
// A Jetson's GPU is gated after half a second without work, and some of NVML's
// figures are the mean of the last second.
constexpr milliseconds kSettlingTime{1200};
constexpr milliseconds kIdleTime{1500};

v1::Conditions ConditionsOf(const v1::Case& job_case) {
  const Params params(job_case.params());
  v1::Conditions conditions;
  if (params.Has("power_mode")) {
    conditions.set_power_mode(
        ParamText(job_case.params().fields().at("power_mode")));
  }
  conditions.set_pin_clocks(params.Text("clocks") == "max");
  return conditions;
}

std::string DescribeChanges(const v1::DeviceFacts& before,
                            const v1::DeviceFacts& after) {
  std::vector<std::string> changes;
  const auto compare = [&](const char* what, const auto& from, const auto& to) {
    if (from != to)
      changes.push_back(absl::StrCat(what, " from ", from, " to ", to));
  };
  const auto pinning = [](const v1::DeviceFacts& facts) -> std::string {
    return facts.clocks_pinned() ? "pinned" : "free";
  };
  // A file that could not be read is no change.
  if (before.has_power_mode_id() && after.has_power_mode_id()) {
    compare("power mode", before.power_mode(), after.power_mode());
  }
  if (before.has_cpus_online() && after.has_cpus_online()) {
    compare("online cores", before.cpus_online(), after.cpus_online());
  }
  if (!before.governor().empty() && !after.governor().empty()) {
    compare("governor", before.governor(), after.governor());
  }
  if (before.has_clocks_pinned() && after.has_clocks_pinned()) {
    compare("clocks", pinning(before), pinning(after));
  }
  return absl::StrJoin(changes, ", ");
}

}  // namespace

RoundResult WatchedRounds::Run(const v1::Case& job_case, const Path& cache_dir,
                               const Interrupt& interrupt) {
  if (const absl::Status set = Establish(ConditionsOf(job_case)); !set.ok()) {
    return CaseEnd(
        absl::IsUnimplemented(set) ? v1::CASE_UNSUPPORTED : v1::CASE_FAILED,
        std::string(set.message()));
  }
  if (!record_) return rounds_.Run(job_case, cache_dir, interrupt);

  const bool energy = job_case.settings().energy();
  // A sensor that failed once may answer now.
  if (energy && job_->facts &&
      !job_->sensors->power().source().missing().empty()) {
    FindSensors();
  }
  if (!job_->facts) RefreshFacts();
  GpuMonitor* gpu = GpuOf(job_case);
  if (gpu != nullptr) gpu->CatchUp();
  const std::optional<v1::Mark> still_hot = CoolDown(job_case, gpu, interrupt);
  const Idle* idle = energy ? &MeasureIdle(gpu, interrupt) : nullptr;

  std::optional<Boundary>& last_end = job_->last_end;
  if (last_end &&
      (gpu != nullptr || clock_.Now() - last_end->snapshot.at > kSameMoment))
    last_end.reset();
  Recorder recorder(*job_->sensors, gpu,
                    energy ? kEnergyReadingInterval : kReadingInterval,
                    last_end);
  RoundResult result = rounds_.Run(job_case, cache_dir, interrupt);
  v1::Telemetry telemetry = recorder.Finish();
  if (gpu == nullptr) last_end = recorder.end();
  auto* round = std::get_if<v1::Round>(&result);
  if (round == nullptr) return result;

  if (still_hot) *telemetry.add_marks() = *still_hot;
  const std::string& conditions = recorder.end().snapshot.conditions;
  const bool same =
      std::exchange(job_->conditions_seen, conditions) == conditions;
  if (const std::string changes = same ? "" : RefreshFacts();
      !changes.empty()) {
    if (job_->conditions.ByteSizeLong() > 0) {
      job_->in_doubt = true;
      return CaseEnd(v1::CASE_FAILED,
                     "the board left the conditions that the case asks for (" +
                         changes +
                         "); find out what changed them, and run again");
    }
    *telemetry.add_marks() = MakeMark(v1::Mark::CONDITIONS_CHANGED, changes);
  }
  if (idle != nullptr) {
    if (idle->watts) telemetry.mutable_sensor()->set_idle_w(*idle->watts);
    telemetry.set_idle_from_s(idle->from_s);
    telemetry.set_idle_to_s(idle->to_s);
  }
  *round->mutable_telemetry() = std::move(telemetry);
  if (!job_->facts->power_mode().empty()) {
    (*round->mutable_details())["power_mode"] = job_->facts->power_mode();
  }
  return result;
}

absl::Status WatchedRounds::EndJob() {
  absl::Status restored = rounds_.EndJob();
  restored.Update(Establish({}));
  job_ = std::make_unique<JobState>();
  return restored;
}

absl::Status WatchedRounds::Establish(const v1::Conditions& wanted) {
  if (!job_->in_doubt &&
      wanted.SerializeAsString() == job_->conditions.SerializeAsString()) {
    return absl::OkStatus();
  }
  job_->facts.reset();
  job_->conditions_seen.reset();
  job_->conditions = wanted;
  absl::Status applied = power_.Apply(wanted);
  job_->in_doubt = !applied.ok();
  job_->ever_applied |= applied.ok();
  // Where nothing was ever applied, there is nothing to put back.
  const bool harmless = !job_->ever_applied && wanted.ByteSizeLong() == 0;
  return harmless ? absl::OkStatus() : applied;
}

std::string WatchedRounds::RefreshFacts() {
  v1::DeviceFacts facts = files_.WithoutStalling(&ReadChangingFacts);
  std::string changes = job_->facts ? DescribeChanges(*job_->facts, facts) : "";
  if (!job_->facts || !changes.empty()) FindSensors();
  job_->facts = std::move(facts);
  return changes;
}

void WatchedRounds::FindSensors() {
  job_->sensors.emplace(files_, clock_);
  job_->last_end.reset();
}

GpuMonitor* WatchedRounds::GpuOf(const v1::Case& job_case) {
  if (job_case.backend() != "cuda") return nullptr;
  const int index = static_cast<int>(Params(job_case.params()).Integer("gpu"));
  const auto [entry, is_new] = job_->gpus.try_emplace(index);
  if (is_new) entry->second = GpuMonitor::Start(files_, index);
  return entry->second.get();
}

std::optional<v1::Mark> WatchedRounds::CoolDown(const v1::Case& job_case,
                                                GpuMonitor* gpu,
                                                const Interrupt& interrupt) {
  if (!job_case.settings().has_cool_to_c()) return std::nullopt;
  const double target = job_case.settings().cool_to_c();
  Seconds& waited = job_->time_cooling[job_case.id()];
  const Seconds patience =
      std::min(waited + kMaxCoolingPerRound, kMaxCoolingPerCase);
  while (!interrupt.raised()) {
    Snapshot snapshot = job_->sensors->Read();
    if (gpu != nullptr) gpu->AddTo(snapshot);
    const std::optional<double> temperature = snapshot.thermal.max_temp_c;
    if (!temperature)
      return MakeMark(v1::Mark::NOT_COOLED, "no temperature can be read");
    if (*temperature <= target) break;
    if (waited >= patience) {
      return MakeMark(v1::Mark::NOT_COOLED,
                      absl::StrFormat("still at %.0f °C", *temperature));
    }
    interrupt.Sleep(kReadingInterval);
    waited += clock_.Now() - snapshot.at;
  }
  return std::nullopt;
}

// Also where the board has no sensor, since the coordinator may have a meter.
const WatchedRounds::Idle& WatchedRounds::MeasureIdle(
    GpuMonitor* gpu, const Interrupt& interrupt) {
  const auto [entry, is_new] =
      job_->idle.try_emplace({job_->conditions.SerializeAsString(), gpu});
  Idle& idle = entry->second;
  if (!is_new) return idle;
  interrupt.Sleep(kSettlingTime);
  idle.from_s = SecondsSinceBoot(clock_.Now());
  Recorder recorder(*job_->sensors, gpu, kEnergyReadingInterval);
  interrupt.Sleep(kIdleTime);
  const v1::Telemetry telemetry = recorder.Finish();
  idle.to_s = SecondsSinceBoot(clock_.Now());
  idle.watts = MeanWatts(telemetry.sensor(), idle.from_s, idle.to_s);
  return idle;
}

}  // namespace boardbench

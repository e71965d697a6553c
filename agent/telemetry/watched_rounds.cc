#include "agent/telemetry/watched_rounds.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "agent/board/facts.h"
#include "agent/board/power_modes.h"
#include "common/base/gpu_visibility.h"
#include "common/base/limits.h"
#include "common/base/param_text.h"
#include "common/stats/power_trace.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/params.h"

namespace boardbench::telemetry {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kSameMoment{20};
constexpr milliseconds kReadingInterval{250};
constexpr milliseconds kEnergyReadingInterval{100};
// A Jetson's load is that of a moment, so brief work is easily missed.
constexpr milliseconds kGpuLoadInterval{50};
// A Jetson's GPU is gated after half a second without work.
constexpr milliseconds kGatingTime{700};
// For a meter, whose lag is not known.
constexpr milliseconds kLeastSettlingTime{1200};
constexpr milliseconds kIdleTime{1500};

v1::Conditions ConditionsOf(const v1::Case& job_case) {
  const catalog::Params params(job_case.params());
  v1::Conditions conditions;
  if (params.Has("power_mode")) {
    conditions.set_power_mode(
        ParamText(job_case.params().fields().at("power_mode")));
  }
  conditions.set_pin_clocks(params.Text("clocks") == "max");
  return conditions;
}

std::string DescribeChanges(const BoardSettings& old,
                            const BoardSettings& now) {
  std::vector<std::string> changes;
  const auto compare = [&](const std::string& what, const auto& from,
                           const auto& to) {
    if (from != to)
      changes.push_back(absl::StrCat(what, " from ", from, " to ", to));
  };
  const auto pinning = [](bool pinned) -> std::string {
    return pinned ? "pinned" : "free";
  };
  const v1::DeviceFacts& before = old.facts;
  const v1::DeviceFacts& after = now.facts;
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
  if (before.has_clocks_pinned() && after.has_clocks_pinned() &&
      before.clocks_pinned() != after.clocks_pinned()) {
    compare("clocks", pinning(before.clocks_pinned()),
            pinning(after.clocks_pinned()));
  } else {
    for (const auto& [name, pinned] : now.pinning) {
      if (old.pinning.contains(name)) {
        compare(name + " clock", pinning(old.pinning.at(name)),
                pinning(pinned));
      }
    }
  }
  return absl::StrJoin(changes, ", ");
}

BoardSettings ReadSettings(const board::BoardFiles& files) {
  return {board::ReadChangingFacts(files),
          board::PinningOf(files, board::FindClockDomains(files)),
          board::WhyModeIsInDoubt(files)};
}

milliseconds ReadingInterval(const v1::Case& job_case) {
  if (GpuVisibilityOf(job_case)) return kGpuLoadInterval;
  return job_case.settings().energy() ? kEnergyReadingInterval
                                      : kReadingInterval;
}

Seconds PowerLag(const board::Sensors& sensors, const board::GpuMonitor* gpu) {
  return gpu != nullptr ? gpu->power_lag()
                        : Seconds(sensors.power().source().lag_s());
}

// The GPU that a case may use. A command's is the first that it can see.
std::optional<int> GpuIndexOf(const v1::Case& job_case) {
  if (const catalog::Params params(job_case.params()); params.Has("gpu"))
    return static_cast<int>(params.Integer("gpu"));
  const catalog::ParamValue* visible = GpuVariableOf(job_case);
  if (visible == nullptr) return std::nullopt;
  const std::string list = ParamText(*visible);
  int index = 0;
  return absl::SimpleAtoi(list.substr(0, list.find(',')), &index) && index >= 0
             ? index
             : 0;
}

// What the data sheet allows an fp32 probe of arithmetic now, or else 0. A cap
// may set in or lift at any time of a job.
double AllowedGflops(const v1::Case& job_case, const board::BoardFiles& files) {
  const catalog::Params params(job_case.params());
  if (catalog::RoleOf(job_case) != catalog::WorkloadRole::kArithmeticProbe ||
      params.Text("dtype") != "fp32")
    return 0;
  const v1::DataSheet sheet = files.WithoutStalling(&board::ReadDataSheet);
  return params.Has("gpu") ? sheet.gpu_gflops() : sheet.cpu_gflops();
}

}  // namespace

rounds::RoundResult WatchedRounds::Run(const v1::Case& job_case,
                                       const os::Path& cache_dir,
                                       const process::Interrupt& interrupt) {
  if (const absl::Status set = Establish(ConditionsOf(job_case)); !set.ok()) {
    return rounds::CaseEnd(
        absl::IsUnimplemented(set) ? v1::CASE_UNSUPPORTED : v1::CASE_FAILED,
        std::string(set.message()));
  }
  if (!job_->settings) {
    RefreshSettings();
  } else if (record_ && job_case.settings().energy()) {
    RetryPowerSensor();
  }
  const bool cools = job_case.settings().has_cool_to_c();
  board::GpuMonitor* gpu = record_ || cools ? GpuOf(job_case) : nullptr;
  if (gpu != nullptr) gpu->CatchUp();
  const std::optional<v1::Mark> still_hot = CoolDown(job_case, gpu, interrupt);

  const double allowed_gflops = AllowedGflops(job_case, files_);
  std::string conditions;
  rounds::RoundResult result;
  if (record_) {
    result = Record(job_case, cache_dir, gpu, interrupt, conditions);
  } else {
    // A GPU's helper would go on reading.
    job_->gpus.clear();
    result = rounds_.Run(job_case, cache_dir, interrupt);
    conditions = job_->sensors->Conditions();
  }
  auto* round = std::get_if<v1::Round>(&result);
  if (round == nullptr) return result;

  if (allowed_gflops > 0) {
    (*round->mutable_counters())["data_sheet_gflops"] =
        std::max(allowed_gflops, AllowedGflops(job_case, files_));
  }
  if (still_hot) *round->mutable_telemetry()->add_marks() = *still_hot;
  const bool same =
      std::exchange(job_->conditions_seen, conditions) == conditions;
  if (const std::string changes = same ? "" : RefreshSettings();
      !changes.empty()) {
    if (job_->conditions.ByteSizeLong() > 0) {
      job_->in_doubt = true;
      v1::CaseFinished end = rounds::CaseEnd(
          v1::CASE_FAILED,
          "the board left the conditions that the case asks for (" + changes +
              "); find out what changed them, and run again");
      end.set_case_id(job_case.id());
      rounds_.EndCase(end);
      return end;
    }
    *round->mutable_telemetry()->add_marks() =
        MakeMark(v1::Mark::CONDITIONS_CHANGED, changes);
  }
  if (const std::string& mode = job_->settings->facts.power_mode();
      !mode.empty()) {
    (*round->mutable_details())["power_mode"] = mode;
  }
  if (const std::string& doubt = job_->settings->mode_doubt;
      !doubt.empty() && !job_->conditions.power_mode().empty())
    (*round->mutable_caveats())["power_mode"] = doubt;
  return result;
}

rounds::RoundResult WatchedRounds::Record(const v1::Case& job_case,
                                          const os::Path& cache_dir,
                                          board::GpuMonitor* gpu,
                                          const process::Interrupt& interrupt,
                                          std::string& conditions) {
  const Idle* idle =
      job_case.settings().energy() ? &MeasureIdle(gpu, interrupt) : nullptr;
  std::optional<Boundary>& last_end = job_->last_end;
  if (last_end &&
      (gpu != nullptr || clock_.Now() - last_end->snapshot.at > kSameMoment))
    last_end.reset();
  std::optional<v1::Case> longer;
  if (idle != nullptr) {
    longer.emplace(job_case).mutable_settings()->set_sensor_lag_s(
        PowerLag(*job_->sensors, gpu).count());
  }
  Recorder recorder(*job_->sensors, gpu, heat_, TickerOfJob(),
                    ReadingInterval(job_case), last_end);
  rounds::RoundResult result =
      rounds_.Run(longer ? *longer : job_case, cache_dir, interrupt);
  v1::Telemetry telemetry = recorder.Finish();
  if (gpu == nullptr) last_end = recorder.end();
  conditions = recorder.end().snapshot.conditions;
  auto* round = std::get_if<v1::Round>(&result);
  if (round == nullptr) return result;

  if (idle != nullptr) {
    if (idle->watts) telemetry.mutable_sensor()->set_idle_w(*idle->watts);
    telemetry.set_idle_from_s(idle->from_s);
    telemetry.set_idle_to_s(idle->to_s);
  }
  *round->mutable_telemetry() = std::move(telemetry);
  if (GpuVisibilityOf(job_case)) AddGpuUse(*round);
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
  job_->settings.reset();
  job_->conditions_seen.reset();
  job_->conditions = wanted;
  absl::Status applied = power_.Apply(wanted);
  job_->in_doubt = !applied.ok();
  job_->ever_applied |= applied.ok();
  // Where nothing was ever applied, there is nothing to put back.
  const bool harmless = !job_->ever_applied && wanted.ByteSizeLong() == 0;
  return harmless ? absl::OkStatus() : applied;
}

std::string WatchedRounds::RefreshSettings() {
  BoardSettings settings = files_.WithoutStalling(&ReadSettings);
  std::string changes =
      job_->settings ? DescribeChanges(*job_->settings, settings) : "";
  if (!job_->settings || !changes.empty()) FindSensors();
  job_->settings = std::move(settings);
  return changes;
}

// A sensor that failed once may answer now. One that never does is asked ever
// more seldom.
void WatchedRounds::RetryPowerSensor() {
  if (job_->sensors->power().failed() &&
      std::has_single_bit(++job_->rounds_without_power)) {
    FindSensors();
  }
}

void WatchedRounds::FindSensors() {
  job_->sensors.emplace(files_, clock_);
  job_->last_end.reset();
}

Ticker& WatchedRounds::TickerOfJob() {
  return job_->ticker ? *job_->ticker : job_->ticker.emplace();
}

board::GpuMonitor* WatchedRounds::GpuOf(const v1::Case& job_case) {
  const std::optional<int> index = GpuIndexOf(job_case);
  if (!index) return nullptr;
  const auto [entry, is_new] = job_->gpus.try_emplace(*index);
  if (is_new) entry->second = board::GpuMonitor::Start(files_, *index);
  return entry->second.get();
}

std::optional<v1::Mark> WatchedRounds::CoolDown(
    const v1::Case& job_case, board::GpuMonitor* gpu,
    const process::Interrupt& interrupt) {
  if (!job_case.settings().has_cool_to_c()) return std::nullopt;
  const double target = job_case.settings().cool_to_c();
  Seconds& waited = job_->time_cooling[job_case.id()];
  const Seconds patience =
      std::min(waited + kMaxCoolingPerRound, kMaxCoolingPerCase);
  while (!interrupt.raised()) {
    board::Snapshot snapshot = job_->sensors->Read();
    if (gpu != nullptr) gpu->AddTo(snapshot);
    heat_.Note(snapshot, snapshot);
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
    board::GpuMonitor* gpu, const process::Interrupt& interrupt) {
  const auto [entry, is_new] =
      job_->idle.try_emplace({job_->conditions.SerializeAsString(), gpu});
  Idle& idle = entry->second;
  if (!is_new) return idle;
  interrupt.Sleep(std::max(kLeastSettlingTime,
                           kGatingTime + std::chrono::ceil<milliseconds>(
                                             PowerLag(*job_->sensors, gpu))));
  idle.from_s = SecondsSinceBoot(clock_.Now());
  Recorder recorder(*job_->sensors, gpu, heat_, TickerOfJob(),
                    kEnergyReadingInterval);
  interrupt.Sleep(kIdleTime);
  const v1::Telemetry telemetry = recorder.Finish();
  idle.to_s = SecondsSinceBoot(clock_.Now());
  idle.watts = stats::MeanWatts(telemetry.sensor(), idle.from_s, idle.to_s);
  return idle;
}

}  // namespace boardbench::telemetry

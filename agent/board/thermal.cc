#include "agent/board/thermal.h"

#include <fnmatch.h>

#include <initializer_list>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"

namespace boardbench {
namespace {

bool FitsAny(const std::string& name,
             std::initializer_list<const char*> patterns) {
  return absl::c_any_of(patterns, [&](const char* pattern) {
    return fnmatch(pattern, name.c_str(), FNM_CASEFOLD) == 0;
  });
}

// The PMIC zone is a constant 100 °C, and the fan's an estimate.
bool IsChipZone(const std::string& type) {
  return !type.empty() && !FitsAny(type, {"PMIC*", "*fan-est*", "iwlwifi*"});
}

// Fans and the hot-surface alert are cooling devices too, and slow nothing.
bool IsLimiter(const std::string& type) {
  return FitsAny(type, {"cpufreq-cpu*", "devfreq-*gpu*", "thermal-cpufreq-*",
                        "thermal-devfreq-*", "*-throttle-alert", "cpu-balanced",
                        "gpu-balanced"});
}

// A zone that is powered down reads -256 °C.
std::optional<double> Celsius(const BoardFiles& files, const Path& file) {
  const double degrees = files.Number(file).value_or(-1e6) / 1000;
  if (degrees < -60 || degrees > 150) return std::nullopt;
  return degrees;
}

// The higher bits only say that it has happened before.
void AddPiFlags(const std::string& hex, ThermalState& state) {
  constexpr const char* kCauses[] = {"under-voltage", "frequency cap",
                                     "firmware throttling",
                                     "soft temperature limit"};
  uint32_t flags = 0;
  if (!absl::SimpleHexAtoi(hex, &flags)) return;
  state.throttling_known = true;
  for (const char* cause : kCauses) {
    if ((flags & 1U) != 0) state.limiters.emplace_back(cause);
    flags >>= 1U;
  }
}

}  // namespace

ThermalSensors::ThermalSensors(const BoardFiles& files)
    : edge_tpus_(files.Glob("sys/class/apex/apex_*")) {
  for (const Path& zone : files.Glob("sys/class/thermal/thermal_zone*")) {
    if (IsChipZone(files.Text(zone / "type")))
      temperatures_.push_back(zone / "temp");
  }
  for (const Path& device : files.Glob("sys/class/thermal/cooling_device*")) {
    const std::string type = files.Text(device / "type");
    if (IsLimiter(type)) limiters_.push_back({type, device / "cur_state"});
  }
  for (const Path& flags :
       files.Glob("sys/devices/platform/soc*/*firmware/get_throttled")) {
    pi_flags_ = flags;
  }
  FindCounters(files);
}

void ThermalSensors::FindCounters(const BoardFiles& files) {
  for (const Path& monitor : files.Glob("sys/class/hwmon/hwmon*")) {
    const std::string name = files.Text(monitor / "name");
    if (name == "coretemp" || name == "k10temp")
      temperatures_.push_back(monitor / "temp1_input");
    if (name == "rpi_volt")
      limiters_.push_back({"under-voltage", monitor / "in0_lcrit_alarm"});
    if (name != "soctherm_oc") continue;
    for (const Path& counter : files.Glob(monitor / "oc[1-6]_*_cnt")) {
      counters_.push_back(
          {"over-current alarm " + counter.filename().string().substr(2, 1),
           counter});
    }
  }
  for (const Path& counter : files.Glob(
           "sys/devices/system/cpu/cpu0/thermal_throttle/*_throttle_count")) {
    counters_.push_back({counter.filename(), counter});
  }
}

ThermalState ThermalSensors::Read(const BoardFiles& files) const {
  ThermalState state;
  for (const Path& file : temperatures_)
    KeepMost(state.max_temp_c, Celsius(files, file));
  for (const Signal& limiter : limiters_) {
    const std::optional<double> level = files.Number(limiter.file);
    state.throttling_known |= level.has_value();
    if (level > 0) state.limiters.push_back(limiter.cause);
  }
  for (const Signal& counter : counters_) {
    if (const std::optional<double> count = files.Number(counter.file)) {
      state.throttling_known = true;
      state.events[counter.cause] = *count;
    }
  }
  // No file shows an Edge TPU's throttling; it starts at the first trip point.
  for (const Path& tpu : edge_tpus_) {
    const std::optional<double> temperature = Celsius(files, tpu / "temp");
    const std::optional<double> trip = Celsius(files, tpu / "trip_point0_temp");
    KeepMost(state.max_temp_c, temperature);
    if (!temperature || !trip) continue;
    state.throttling_known = true;
    if (*temperature >= *trip)
      state.limiters.emplace_back("Edge TPU trip point");
  }
  if (pi_flags_) AddPiFlags(files.Text(*pi_flags_), state);
  return state;
}

}  // namespace boardbench

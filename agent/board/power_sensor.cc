#include "agent/board/power_sensor.h"

#include <fnmatch.h>

#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace boardbench {
namespace {

using Rail = PowerSensor::Rail;

// Up to JetPack 4, and from JetPack 5 on.
constexpr char kIioMonitors[] =
    "sys/bus/i2c/drivers/ina3221x/[0-9]*-004?/iio[:_]device*";
constexpr char kHwmonMonitors[] =
    "sys/bus/i2c/drivers/ina3221/[0-9]*-004?/hwmon/hwmon*";
// Sub-zones have a second colon, and are part of their package.
constexpr char kRaplZones[] = "sys/class/powercap/intel-rapl:[0-9]";

std::map<std::string, Rail> FindInaRails(const BoardFiles& files) {
  std::map<std::string, Rail> rails;
  const auto add = [&](const Path& label, std::vector<Path> factors,
                       double scale) {
    const std::string name = files.Text(label);
    if (!name.empty() && name != "NC")
      rails[name] = {name, std::move(factors), scale};
  };
  for (const Path& monitor : files.Glob(kIioMonitors)) {
    for (const int k : {0, 1, 2}) {
      add(monitor / absl::StrCat("rail_name_", k),
          {monitor / absl::StrCat("in_power", k, "_input")},
          /*from mW*/ 1e-3);
    }
  }
  // Channels 4 to 7 are the shunts' voltages.
  for (const Path& monitor : files.Glob(kHwmonMonitors)) {
    for (const int k : {1, 2, 3}) {
      add(monitor / absl::StrCat("in", k, "_label"),
          {monitor / absl::StrCat("in", k, "_input"),
           monitor / absl::StrCat("curr", k, "_input")},
          /*from mV times mA*/ 1e-6);
    }
  }
  return rails;
}

// Rails contain one another, so only known sets add up to the module.
std::vector<Rail> ModuleRails(const std::map<std::string, Rail>& rails) {
  const std::vector<std::vector<std::string>> totals = {
      {"POM_5V_IN"},
      {"VDD_IN"},
      {"GPU", "CPU", "SOC", "CV", "VDDRQ", "SYS5V"},
      // VDDQ_VDD2_1V8AO is inside VIN_SYS_5V0.
      {"VDD_GPU_SOC", "VDD_CPU_CV", "VIN_SYS_5V0"}};
  for (const std::vector<std::string>& names : totals) {
    std::vector<Rail> chosen;
    for (const std::string& name : names) {
      if (rails.contains(name)) chosen.push_back(rails.at(name));
    }
    if (chosen.size() == names.size()) return chosen;
  }
  return {};
}

// The platform zone, "psys", contains the packages.
std::vector<Rail> PackageRails(const BoardFiles& files) {
  std::vector<Rail> rails;
  for (const Path& zone : files.Glob(kRaplZones)) {
    const std::string name = files.Text(zone / "name");
    if (!name.starts_with("package")) continue;
    rails.push_back(
        {name,
         {zone / "energy_uj"},
         1e-6,
         files.Number(zone / "max_energy_range_uj").value_or(0) * 1e-6});
  }
  return rails;
}

std::vector<std::string> RootOnlyPatterns() {
  return {absl::StrCat(kIioMonitors, "/rail_name_[0-2]"),
          absl::StrCat(kIioMonitors, "/in_power[0-2]_input"),
          absl::StrCat(kHwmonMonitors, "/in[1-3]_label"),
          absl::StrCat(kHwmonMonitors, "/in[1-3]_input"),
          absl::StrCat(kHwmonMonitors, "/curr[1-3]_input"),
          absl::StrCat(kRaplZones, "/energy_uj")};
}

std::vector<Path> SensorFiles(const BoardFiles& files) {
  std::vector<Path> found;
  for (const std::string& pattern : RootOnlyPatterns()) {
    for (Path& file : files.Glob(pattern)) found.push_back(std::move(file));
  }
  return found;
}

std::string WhyMissing(const BoardFiles& files,
                       const std::vector<Path>& found) {
  for (const Path& file : found) {
    if (absl::IsPermissionDenied(files.Read(file).status())) {
      return "only root may read the power sensor; deploy with --allow-sensors";
    }
  }
  return absl::StrCat(
      !found.empty()
          ? "the power sensor's rails cannot be read, or are not a known set"
          : "the device has no power sensor",
      "; an external meter can be read through `power_command` in fleet.toml");
}

}  // namespace

PowerSensor::PowerSensor(const BoardFiles& files)
    : rails_(ModuleRails(FindInaRails(files))) {
  source_.set_scope(rails_.empty() ? "cpu_package" : "module");
  if (rails_.empty()) rails_ = PackageRails(files);
  if (Read(files).empty()) {
    rails_.clear();
    source_.Clear();
    const std::vector<Path> found = SensorFiles(files);
    failed_ = !found.empty();
    source_.set_missing(WhyMissing(files, found));
  }
  for (const Rail& rail : rails_) source_.add_rails(rail.name);
}

RailValues PowerSensor::Read(const BoardFiles& files) const {
  RailValues values;
  for (const Rail& rail : rails_) {
    double& value = values.emplace_back(rail.scale);
    for (const Path& file : rail.factors) {
      const std::optional<double> factor = files.Number(file);
      if (!factor || *factor < 0 || *factor > 1e15) return {};
      value *= *factor;
    }
  }
  return values;
}

std::optional<double> PowerSensor::Watts(const RailValues& before,
                                         const RailValues& now,
                                         Seconds between) const {
  if (now.empty()) return std::nullopt;
  if (!averages()) return absl::c_accumulate(now, 0.0);
  // The counter moves about once a millisecond.
  constexpr Seconds kShortest{0.01};
  if (before.empty() || between < kShortest) return std::nullopt;
  double joules = 0;
  for (size_t i = 0; i < now.size(); ++i) {
    const double used =
        now[i] - before[i] + (now[i] < before[i] ? rails_[i].wraps_at : 0);
    if (used < 0) return std::nullopt;
    joules += used;
  }
  // Some hypervisors show a counter that stands still.
  if (joules == 0) return std::nullopt;
  return joules / between.count();
}

bool IsPowerSensorFile(const Path& file) {
  return absl::c_any_of(RootOnlyPatterns(), [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), file.c_str(), FNM_PATHNAME) == 0;
  });
}

}  // namespace boardbench

#include "reports/analysis/measure/ailments.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

using absl::StrCat;

constexpr double kHotCelsius = 75;
constexpr double kBusyCpus = 0.5;
constexpr double kLittleMemoryBytes = 400 << 20;
constexpr double kUsb2MbitPerS = 480;
constexpr int64_t kClockToleranceS = 3600;

void CheckSpeed(const v1::DeviceFacts& facts, std::vector<Ailment>& found) {
  const bool low_mode = facts.has_power_mode_id() &&
                        facts.has_fastest_power_mode_id() &&
                        facts.power_mode_id() != facts.fastest_power_mode_id();
  const std::string fastest =
      StrCat("sudo nvpmodel -m ", facts.fastest_power_mode_id());
  if (low_mode) {
    found.push_back(
        {"low_power_mode", true,
         StrCat("is in power mode ", facts.power_mode(),
                ", and its fastest is ", facts.fastest_power_mode()),
         fastest});
  }
  // On x86, `present` also counts sockets for CPUs that could be plugged in.
  if (facts.has_cpus_online() && facts.cpus_online() < facts.cpus_present()) {
    found.push_back(
        {"offline_cores", facts.architecture() != "x86_64" || low_mode,
         StrCat("has only ", facts.cpus_online(), " of its ",
                facts.cpus_present(), " cores online"),
         low_mode
             ? fastest
             : "echo 1 | sudo tee /sys/devices/system/cpu/cpu[1-9]*/online"});
  }
  // Under these drivers "powersave" follows the load; elsewhere it is the
  // lowest clock.
  const bool adaptive = facts.cpufreq_driver() == "intel_pstate" ||
                        facts.cpufreq_driver() == "amd-pstate-epp";
  const bool powersave = absl::StrContains(facts.governor(), "powersave");
  if (!facts.clocks_pinned() &&
      (powersave || absl::StrContains(facts.governor(), "conservative"))) {
    found.push_back({"power_saving_governor", powersave && !adaptive,
                     StrCat("has the power-saving governor ", facts.governor()),
                     "echo performance | sudo tee "
                     "/sys/devices/system/cpu/cpu*/cpufreq/scaling_governor"});
  }
}

void CheckState(const v1::DeviceFacts& facts, const v1::Checkup& checkup,
                std::vector<Ailment>& found) {
  const v1::Reading& reading = checkup.reading();
  const std::string cool = facts.l4t().empty()
                               ? "grep . /sys/class/thermal/thermal_zone*/temp "
                                 " # after seeing to its fan and power supply"
                               : "sudo jetson_clocks --fan";
  if (reading.throttled()) {
    found.push_back(
        {"throttled", true,
         StrCat("is throttled (",
                absl::StrJoin(checkup.throttle_causes(), ", "), ")"),
         cool});
  } else if (reading.max_temp_c() >= kHotCelsius) {
    found.push_back(
        {"hot", false,
         absl::StrFormat("is at %.0f °C already", reading.max_temp_c()), cool});
  }
  if (checkup.busy_cpus() >= kBusyCpus) {
    found.push_back({"background_load", true,
                     absl::StrFormat("has other processes busy on %.1f cores",
                                     checkup.busy_cpus()),
                     "top -b -n 1 -o %CPU | head -n 12  # then stop them"});
  }
  if (checkup.has_available_memory_bytes() &&
      checkup.available_memory_bytes() < kLittleMemoryBytes) {
    found.push_back(
        {"little_memory", false,
         StrCat("has only ", FormatBytes(checkup.available_memory_bytes()),
                " of memory free"),
         "top -b -n 1 -o %MEM | head -n 12  # then stop them"});
  }
  if (!checkup.desktop().empty()) {
    found.push_back({"desktop", false,
                     StrCat("runs a desktop (", checkup.desktop(), ")"),
                     checkup.desktop() == "weston"
                         ? "sudo systemctl stop weston"
                         : "sudo systemctl isolate multi-user.target"});
  }
}

void CheckAccelerators(const v1::DeviceFacts& facts, const v1::Checkup& checkup,
                       std::vector<Ailment>& found) {
  // A command is never made from text that a device sent.
  for (const char* group : {"video", "render", "apex", "plugdev"}) {
    if (std::count(checkup.missing_groups().begin(),
                   checkup.missing_groups().end(), group) == 0)
      continue;
    found.push_back(
        {"missing_group", true,
         StrCat("does not let the agent open an accelerator without the group ",
                group),
         StrCat("sudo usermod -aG ", group,
                " \"$(stat -c %U /proc/$(pgrep -of '[b]oardbench-agent "
                "serve'))\"  # "
                "then restart the agent")});
  }
  const auto need = [&](const char* runtime, const char* package) {
    if (facts.runtimes().contains(runtime)) return;
    found.push_back({"missing_runtime", false,
                     StrCat("has no package of ", runtime, " installed"),
                     StrCat("sudo apt-get install ", package)});
  };
  if (!facts.l4t().empty()) {
    need("cuda", "nvidia-cuda");
    need("tensorrt", "nvidia-tensorrt");
  }
  if (!facts.edge_tpus().empty()) {
    need("libedgetpu", "libedgetpu1-std");
    need("tflite_runtime", "python3-tflite-runtime");
  }
  for (const v1::EdgeTpu& tpu : facts.edge_tpus()) {
    if (!tpu.has_usb_mbit_per_s() || tpu.usb_mbit_per_s() > kUsb2MbitPerS)
      continue;
    found.push_back(
        {"usb_2", true,
         StrCat("has its Edge TPU on a USB 2 link (", tpu.link(), ")"),
         "lsusb -t  # says 5000M with a USB 3 port and cable"});
  }
}

}  // namespace

std::vector<Ailment> Diagnose(const v1::DeviceFacts& facts,
                              const v1::Checkup& checkup,
                              std::optional<int64_t> now_unix_s) {
  std::vector<Ailment> found;
  CheckSpeed(facts, found);
  CheckState(facts, checkup, found);
  CheckAccelerators(facts, checkup, found);
  if (now_unix_s && (checkup.unix_s() < *now_unix_s - kClockToleranceS ||
                     checkup.unix_s() > *now_unix_s + kClockToleranceS)) {
    found.push_back({"wrong_clock", false,
                     StrCat("believes that it is ", DateText(checkup.unix_s()),
                            ", which misdates its logs"),
                     StrCat("sudo date -s @", *now_unix_s)});
  }
  std::stable_partition(found.begin(), found.end(),
                        [](const Ailment& ailment) { return ailment.serious; });
  return found;
}

}  // namespace boardbench

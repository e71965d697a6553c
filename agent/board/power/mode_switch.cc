#include "agent/board/power/mode_switch.h"

#include <poll.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "agent/board/clocks.h"
#include "agent/board/thermal.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/line_source.h"

namespace boardbench::power {
namespace {

constexpr Seconds kToolPatience{20};

// As a user would type it.
std::string ModeCommand(const board::PowerTools& tools, uint32_t id) {
  return absl::StrCat(os::Path(tools.mode_program).filename().string(), " ",
                      tools.mode_option, " ", id);
}

// With an empty stdin, so that a question such as "reboot now?" is never
// confirmed.
absl::Status RunModeProgram(const os::Path& root,
                            const board::PowerTools& tools, uint32_t id) {
  ASSIGN_OR_RETURN(
      os::LineSource process,
      os::LineSource::Start(
          {root / tools.mode_program, tools.mode_option, absl::StrCat(id)}));
  const Instant deadline = After(MonotonicClock().Now(), kToolPatience);
  std::string output;
  while (!process.ended()) {
    if (MonotonicClock().Now() > deadline) {
      return absl::DeadlineExceededError(
          absl::StrCat("/", tools.mode_program, " did not end in time"));
    }
    pollfd event{.fd = process.fd(), .events = POLLIN};
    poll(&event, 1, /*timeout=*/1000);
    for (const std::string& line : process.TakeLines()) {
      if (output.size() < 1000) absl::StrAppend(&output, " ", line);
    }
  }
  const int status = process.Wait();
  if (status == 0 && (tools.failure_sign == nullptr ||
                      !absl::StrContains(output, tools.failure_sign)))
    return absl::OkStatus();
  return absl::InternalError(absl::StrCat(
      "/", tools.mode_program, " ", os::DescribeExit(status), ":", output));
}

absl::StatusOr<board::PowerMode> NextSlowerMode(
    std::vector<board::PowerMode> modes, const board::PowerMode& current) {
  std::erase_if(modes, [&](const board::PowerMode& mode) {
    // One with fewer cores may have higher clocks, and draw more.
    return !board::IsSlower(mode, current) || mode.cpu_cap > current.cpu_cap ||
           mode.gpu_cap > current.gpu_cap ||
           mode.memory_cap > current.memory_cap ||
           mode.boot_settings != current.boot_settings;
  });
  if (!modes.empty()) return *std::ranges::max_element(modes, board::IsSlower);
  return absl::UnimplementedError(
      absl::StrCat("the device can enter no power mode slower than ",
                   current.name, " without a reboot"));
}

Settings ReadSettings(const board::BoardFiles& files, bool with_maxima) {
  Settings settings;
  std::vector<os::Path> plain =
      files.Glob("sys/devices/system/cpu/cpu[0-9]*/online");
  if (with_maxima) {
    for (const board::ClockDomain& clock : board::FindClockDomains(files).All())
      plain.push_back(clock.maximum);
  }
  for (const os::Path& file : plain) {
    if (files.Number(file)) settings.Add(ReadSetting(files, {.file = file}));
  }
  for (const board::Knob& knob : FindKnobs(files)) {
    if (knob.kind != board::Knob::Kind::kLock &&
        knob.kind != board::Knob::Kind::kOwnersRate)
      continue;
    v1::Setting& setting = *settings.Add() = ReadSetting(files, knob);
    setting.set_at_maximum(setting.file().ends_with("min_freq") &&
                           setting.own() == knob.pinned);
  }
  return settings;
}

}  // namespace

absl::StatusOr<board::PowerMode> ChoosePowerMode(const board::BoardFiles& files,
                                                 const std::string& wanted) {
  const board::PowerTools* tools = board::FindPowerTools(files);
  const std::vector<board::PowerMode> modes = board::ReadPowerModes(files);
  const board::PowerMode* current = board::FindCurrentMode(files, modes);
  if (tools == nullptr || current == nullptr) {
    return absl::UnimplementedError(
        "the device has no nvpmodel power modes; leave `power_mode` out");
  }
  const board::PowerMode* mode = board::FindPowerMode(modes, wanted);
  if (mode == nullptr && wanted == "slower")
    return NextSlowerMode(modes, *current);
  if (mode == nullptr) {
    std::vector<std::string> names;
    names.reserve(modes.size());
    for (const board::PowerMode& other : modes) names.push_back(other.name);
    return absl::UnimplementedError(
        absl::StrCat("the device has no power mode \"", wanted, "\"; ",
                     SuggestName(wanted, names)));
  }
  if (mode->boot_settings != current->boot_settings) {
    return absl::UnimplementedError(absl::StrCat(
        "changing from power mode ", current->name, " to ", mode->name,
        " needs a reboot; run `sudo ", ModeCommand(*tools, mode->id),
        "` on the device yourself"));
  }
  return *mode;
}

absl::Status ApplyMode(const board::BoardFiles& files, uint32_t id) {
  const board::PowerTools* tools = board::FindPowerTools(files);
  if (tools == nullptr)
    return absl::NotFoundError("the board no longer has power modes");
  for (const board::Knob& knob : FindKnobs(files)) {
    if (knob.kind != board::Knob::Kind::kLock) continue;
    // A lock may count its holders, and take a 0 for each. A minimum may take a
    // moment, or be the only rate that its clock has.
    WaitUntil([&] {
      return files.Text(knob.file) != knob.pinned ||
             !WriteSetting(files, knob.file, "0").ok() ||
             files.Text(knob.file) != knob.pinned;
    });
  }
  RETURN_IF_ERROR(RunModeProgram(files.root(), *tools, id));
  if (board::ReadPowerModeId(files) == id) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the board is not in power mode ", id,
                                          " after `", ModeCommand(*tools, id),
                                          "`; try that by hand"));
}

ModeSettings ReadModeSettings(const board::BoardFiles& files,
                              Seconds patience) {
  const board::ThermalSensors sensors(files);
  const auto read_cap = [&] {
    return absl::StrJoin(sensors.Read(files).limiters, ", ");
  };
  const Instant deadline = After(MonotonicClock().Now(), patience);
  bool was_capped = false;
  while (true) {
    std::string cap = read_cap();
    // The maxima follow a limiter by a moment.
    if (cap.empty() && !was_capped) {
      Settings settings = ReadSettings(files, /*with_maxima=*/true);
      // One may have set in meanwhile.
      cap = read_cap();
      if (cap.empty()) return {std::move(settings)};
    }
    was_capped = !cap.empty();
    if (was_capped && MonotonicClock().Now() >= deadline)
      return {ReadSettings(files, /*with_maxima=*/false), cap};
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

absl::Status KeepHandSet(const board::BoardFiles& files, uint32_t present_id,
                         Settings& settings) {
  RETURN_IF_ERROR(ApplyMode(files, present_id));
  const auto is_modes = [&](const v1::Setting& setting) {
    return !setting.write_only() && files.Text(setting.file()) == setting.own();
  };
  settings.erase(std::remove_if(settings.begin(), settings.end(), is_modes),
                 settings.end());
  return absl::OkStatus();
}

}  // namespace boardbench::power

#include "agent/board/power/control.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "agent/board/clocks.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/line_source.h"

namespace boardbench::power {
namespace {

constexpr Seconds kToolPatience{30};

// Recent kernels apply a clock's limit a moment after it is written.
template <typename Condition>
bool WaitUntil(const Condition& holds) {
  for (int tries = 0; tries < 20; ++tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  }
  return false;
}

absl::Status WriteSetting(const os::Path& file, const std::string& value) {
  ASSIGN_OR_RETURN(const os::Fd fd, os::OpenFile(file, O_WRONLY | O_TRUNC));
  return os::WriteAll(fd.get(), value, file);
}

// Null unless the board has its vendor's program for clocks.
const board::PowerTools* FindClockTools(const board::BoardFiles& files) {
  const board::PowerTools* tools = board::FindPowerTools(files);
  return tools != nullptr && *tools->clocks_program != '\0' &&
                 files.Has(tools->clocks_program)
             ? tools
             : nullptr;
}

// As a user would type it.
std::string ModeCommand(const board::PowerTools& tools, uint32_t id) {
  return absl::StrCat(os::Path(tools.mode_program).filename().string(), " ",
                      tools.mode_option, " ", id);
}

}  // namespace

absl::StatusOr<board::PowerMode> ChoosePowerMode(const board::BoardFiles& files,
                                                 const std::string& wanted) {
  const board::PowerTools* tools = board::FindPowerTools(files);
  const std::vector<board::PowerMode> modes = board::ReadPowerModes(files);
  const std::optional<uint32_t> id = board::ReadPowerModeId(files);
  const board::PowerMode* current =
      id ? board::FindPowerMode(modes, absl::StrCat(*id)) : nullptr;
  if (tools == nullptr || current == nullptr) {
    return absl::UnimplementedError(
        "the device has no nvpmodel power modes; leave `power_mode` out");
  }
  const board::PowerMode* mode = board::FindPowerMode(modes, wanted);
  if (mode == nullptr) {
    std::vector<std::string> names;
    names.reserve(modes.size());
    for (const board::PowerMode& other : modes) names.push_back(other.name);
    return absl::UnimplementedError(
        absl::StrCat("the device has no power mode \"", wanted, "\"; ",
                     SuggestName(wanted, names)));
  }
  if (mode->boot_setting != current->boot_setting) {
    return absl::UnimplementedError(absl::StrCat(
        "changing from power mode ", current->name, " to ", mode->name,
        " needs a reboot; run `sudo ", ModeCommand(*tools, mode->id),
        "` on the device yourself"));
  }
  return *mode;
}

absl::Status PowerControl::Apply(const v1::Conditions& conditions) {
  absl::Status changed = Change(conditions);
  if (!changed.ok() && conditions.ByteSizeLong() > 0)
    changed.Update(Change({}));
  return changed;
}

absl::Status PowerControl::Change(const v1::Conditions& conditions) {
  v1::SavedConditions saved;
  const absl::StatusOr<std::string> on_disk = os::ReadFile(saved_path());
  const bool changed_before = on_disk.ok() && saved.ParseFromString(*on_disk);
  if (conditions.ByteSizeLong() == 0) {
    if (changed_before) RETURN_IF_ERROR(Reinstate(saved));
    unlink(saved_path().c_str());
    return absl::OkStatus();
  }

  std::optional<uint32_t> mode_id;
  if (!conditions.power_mode().empty()) {
    ASSIGN_OR_RETURN(const board::PowerMode mode,
                     ChoosePowerMode(files_, conditions.power_mode()));
    mode_id = mode.id;
  }
  if (!changed_before) {
    ASSIGN_OR_RETURN(saved, Remember());
  } else if (saved.pinned() || !mode_id || mode_id == saved.power_mode_id()) {
    RETURN_IF_ERROR(Reinstate(saved));
  }
  saved.set_pinned(conditions.pin_clocks());
  RETURN_IF_ERROR(os::WriteFileAtomically(
      saved_path(), saved.SerializeAsString(), os::kPrivateFile));
  // The mode first, since clocks are pinned to its maximum.
  if (mode_id) RETURN_IF_ERROR(SetMode(*mode_id));
  return conditions.pin_clocks() ? PinClocks() : absl::OkStatus();
}

absl::StatusOr<v1::SavedConditions> PowerControl::Remember() const {
  v1::SavedConditions saved;
  if (const auto id = board::ReadPowerModeId(files_))
    saved.set_power_mode_id(*id);
  std::vector<os::Path> settings =
      files_.Glob("sys/devices/system/cpu/cpu[0-9]*/online");
  for (const board::ClockDomain& domain :
       board::FindClockDomains(files_).All()) {
    settings.insert(settings.end(), {domain.minimum, domain.maximum});
  }
  for (const os::Path& file : settings) {
    if (files_.Number(file))
      (*saved.mutable_settings())[file] = files_.Text(file);
  }
  if (const board::PowerTools* tools = FindClockTools(files_)) {
    // It would ask before writing over a file.
    unlink(clocks_path(*tools).c_str());
    RETURN_IF_ERROR(RunTool(*tools, tools->clocks_program,
                            {tools->store_option, clocks_path(*tools)}));
  }
  return saved;
}

absl::Status PowerControl::Reinstate(const v1::SavedConditions& saved) const {
  if (saved.has_power_mode_id())
    RETURN_IF_ERROR(SetMode(saved.power_mode_id()));
  // Its exit code says nothing about the writes, so they are read back.
  if (const board::PowerTools* tools = FindClockTools(files_);
      tools != nullptr && os::Exists(clocks_path(*tools))) {
    RunTool(*tools, tools->clocks_program,
            {tools->restore_option, clocks_path(*tools)})
        .IgnoreError();
  }
  // One write may have to wait for another: a clock for its core, a minimum for
  // its maximum.
  std::string stuck;
  const bool restored = WaitUntil([&] {
    stuck.clear();
    for (const auto& [file, value] : saved.settings()) {
      if (files_.Text(file) == value) continue;
      WriteSetting(files_.root() / file, value).IgnoreError();
      // A thermal limit moves the maximum that the kernel shows.
      if (!file.ends_with("max_freq"))
        stuck = absl::StrCat("/", file, " back to ", value);
    }
    return stuck.empty();
  });
  return restored ? absl::OkStatus()
                  : absl::InternalError("cannot put " + stuck);
}

absl::Status PowerControl::SetMode(uint32_t id) const {
  if (board::ReadPowerModeId(files_) == id) return absl::OkStatus();
  const board::PowerTools* tools = board::FindPowerTools(files_);
  if (tools == nullptr)
    return absl::NotFoundError("the board no longer has power modes");
  RETURN_IF_ERROR(RunTool(*tools, tools->mode_program,
                          {tools->mode_option, absl::StrCat(id)}));
  if (board::ReadPowerModeId(files_) == id) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the board is not in power mode ", id,
                                          " after `", ModeCommand(*tools, id),
                                          "`; try that by hand"));
}

absl::Status PowerControl::PinClocks() const {
  const board::ClockDomains domains = board::FindClockDomains(files_);
  const std::optional<bool> pinned = board::ArePinned(files_, domains);
  if (!pinned) {
    return absl::UnimplementedError(
        "the device has no clocks that can be set; leave `clocks` out");
  }
  if (*pinned) return absl::OkStatus();
  if (const board::PowerTools* tools = FindClockTools(files_)) {
    RETURN_IF_ERROR(RunTool(*tools, tools->clocks_program, {}));
  } else {
    for (const board::ClockDomain& domain : domains.All()) {
      RETURN_IF_ERROR(WriteSetting(files_.root() / domain.minimum,
                                   files_.Text(domain.maximum)));
    }
  }
  if (WaitUntil([&] { return board::ArePinned(files_, domains) == true; }))
    return absl::OkStatus();
  return absl::InternalError(
      "the clocks did not stay pinned; a thermal limit may hold them down");
}

// With an empty stdin, so that a question such as "reboot now?" is never
// confirmed.
absl::Status PowerControl::RunTool(const board::PowerTools& tools,
                                   const char* tool,
                                   std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), files_.root() / tool);
  ASSIGN_OR_RETURN(os::LineSource process, os::LineSource::Start(arguments));
  const Instant deadline = After(MonotonicClock().Now(), kToolPatience);
  std::string output;
  while (!process.ended()) {
    if (MonotonicClock().Now() > deadline) {
      return absl::DeadlineExceededError(
          absl::StrCat("/", tool, " did not end in time"));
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
  return absl::InternalError(
      absl::StrCat("/", tool, " ", os::DescribeExit(status), ":", output));
}

}  // namespace boardbench::power

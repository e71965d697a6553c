#include "agent/board/power/control.h"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/board/clocks.h"
#include "agent/board/facts.h"
#include "agent/board/power/mode_switch.h"
#include "agent/board/power/settings.h"
#include "common/base/status_macros.h"

namespace boardbench::power {

absl::Status PowerControl::Apply(const v1::Conditions& conditions) {
  RETURN_IF_ERROR(Undo());
  absl::Status changed = Change(conditions);
  if (!changed.ok()) changed.Update(Undo());
  return changed;
}

absl::Status PowerControl::Change(const v1::Conditions& conditions) const {
  v1::SavedConditions saved;
  saved.set_boot_id(board::ReadBootId(files_));
  // The mode first, since clocks are pinned to its maximum.
  if (!conditions.power_mode().empty()) {
    ASSIGN_OR_RETURN(const board::PowerMode mode,
                     ChoosePowerMode(files_, conditions.power_mode()));
    RETURN_IF_ERROR(EnterMode(mode.id, saved));
  }
  return conditions.pin_clocks() ? Pin(saved) : absl::OkStatus();
}

absl::Status PowerControl::EnterMode(uint32_t id,
                                     v1::SavedConditions& saved) const {
  const uint32_t own_id = board::ReadPowerModeId(files_).value_or(id);
  if (own_id == id) return absl::OkStatus();
  ModeSettings found = ReadModeSettings(files_, cap_wait_);
  if (!found.cap.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the board stays throttled (", found.cap,
        "), which hides any clock maximum set by hand, and a change of power "
        "mode would wipe that out; cool the board, and run again"));
  }
  saved.set_power_mode_id(own_id);
  saved.set_set_mode_id(id);
  saved.set_in_own_mode(true);
  *saved.mutable_hand_set() = std::move(found.settings);
  RETURN_IF_ERROR(Save(saved));
  RETURN_IF_ERROR(KeepHandSet(files_, own_id, *saved.mutable_hand_set()));
  saved.set_in_own_mode(false);
  RETURN_IF_ERROR(Save(saved));
  return ApplyMode(files_, id);
}

absl::Status PowerControl::Pin(v1::SavedConditions& saved) const {
  const auto are_pinned = [&] {
    return board::ArePinned(files_, board::FindClockDomains(files_));
  };
  if (!are_pinned()) {
    return absl::UnimplementedError(
        "the device has no clocks that can be set; leave `clocks` out");
  }
  // A GPU that has never had power shows its clock only after its switch.
  RETURN_IF_ERROR(TurnKnobs(/*switches=*/true, saved));
  RETURN_IF_ERROR(TurnKnobs(/*switches=*/false, saved));
  if (WaitUntil([&] { return are_pinned() == true; })) return absl::OkStatus();
  return absl::InternalError(
      "the clocks did not stay pinned; a thermal limit may hold them down");
}

absl::Status PowerControl::TurnKnobs(bool switches,
                                     v1::SavedConditions& saved) const {
  std::vector<board::Knob> to_write;
  for (const board::Knob& knob : FindKnobs(files_)) {
    if ((knob.kind == board::Knob::Kind::kSwitch) != switches) continue;
    if (knob.kind != board::Knob::Kind::kGovernorsRate) {
      v1::Setting pin = ReadSetting(files_, knob);
      if (pin.own() == knob.pinned) continue;
      if (!pin.write_only()) pin.set_left(knob.pinned);
      *saved.add_pins() = std::move(pin);
    }
    to_write.push_back(knob);
  }
  RETURN_IF_ERROR(Save(saved));
  for (const board::Knob& knob : to_write) {
    const absl::Status written = WriteSetting(files_, knob.file, knob.pinned);
    if (!switches) RETURN_IF_ERROR(written);
  }
  return absl::OkStatus();
}

absl::Status PowerControl::Undo() const {
  if (!owes_restoring()) return absl::OkStatus();
  v1::SavedConditions saved;
  ASSIGN_OR_RETURN(const std::string on_disk, os::ReadFile(saved_path()));
  if (!saved.ParseFromString(on_disk)) {
    unlink(saved_path().c_str());
    return absl::DataLossError(
        saved_path().string() +
        " was damaged; set the power mode by hand, and reboot");
  }
  if (saved.boot_id() != board::ReadBootId(files_)) {
    saved.set_boot_id(board::ReadBootId(files_));
    saved.clear_pins();
    saved.clear_hand_set();
  }
  Settings ours;
  for (const v1::Setting& pin : saved.pins()) {
    if (!IsOverwritten(files_, pin)) *ours.Add() = pin;
  }
  // No step that fails keeps the next from being tried.
  absl::Status undone = PutBack(files_, ours);
  if (undone.ok()) saved.clear_pins();
  if (saved.has_power_mode_id()) undone.Update(LeaveMode(saved));
  if (undone.ok()) unlink(saved_path().c_str());
  return undone;
}

absl::Status PowerControl::LeaveMode(v1::SavedConditions& saved) const {
  const std::optional<uint32_t> id = board::ReadPowerModeId(files_);
  const bool in_ours = !saved.in_own_mode() && id == saved.set_mode_id();
  // The owner has chosen a third.
  if (saved.has_set_mode_id() && id && !in_ours && id != saved.power_mode_id())
    return absl::OkStatus();
  Settings& hand_set = *saved.mutable_hand_set();
  // A cap that outlasts the wait must not keep the board in our mode, which may
  // be what heats it.
  Settings meanwhile;
  if (in_ours) meanwhile = ReadModeSettings(files_, cap_wait_).settings;
  if (in_ours && KeepHandSet(files_, *id, meanwhile).ok()) {
    for (const v1::Setting& newer : meanwhile) {
      const auto older =
          std::ranges::find(hand_set, newer.file(), &v1::Setting::file);
      (older == hand_set.end() ? *hand_set.Add() : *older) = newer;
    }
    // A full disk must not keep the board in our mode.
    Save(saved).IgnoreError();
  }
  // Whatever mode the board names: a change may have stopped halfway.
  if (!saved.in_own_mode()) {
    RETURN_IF_ERROR(ApplyMode(files_, saved.power_mode_id()));
    saved.set_in_own_mode(true);
    Save(saved).IgnoreError();
  }
  return PutBack(files_, hand_set);
}

absl::Status PowerControl::Save(const v1::SavedConditions& saved) const {
  return os::WriteFileAtomically(saved_path(), saved.SerializeAsString(),
                                 os::kPrivateFile);
}

}  // namespace boardbench::power

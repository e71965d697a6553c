// Changes a board's power mode and clocks, and puts them back. Needs root.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_CONTROL_H_
#define BOARDBENCH_AGENT_BOARD_POWER_CONTROL_H_

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "agent/board/board_files.h"
#include "proto/power.pb.h"

namespace boardbench::power {

// What to put back is on disk before anything changes, so a new object on the
// same folder can undo what a dead one did. Every change is read back. What
// anybody else changed meanwhile stays, and no fan is ever written.
class PowerControl {
 public:
  // A change of mode waits up to `cap_wait` for throttling to end.
  PowerControl(board::BoardFiles files, os::Path state_dir, Seconds cap_wait)
      : files_(std::move(files)),
        state_dir_(std::move(state_dir)),
        cap_wait_(cap_wait) {}

  // Unimplemented for what the board cannot do. After an error it has its own
  // settings again, if those can be had.
  absl::Status Apply(const v1::Conditions& conditions);

  absl::Status Restore() { return Apply({}); }

  // The board may not have its own settings.
  bool owes_restoring() const { return os::Exists(saved_path()); }

 private:
  absl::Status Change(const v1::Conditions& conditions) const;
  absl::Status EnterMode(uint32_t id, v1::SavedConditions& saved) const;
  absl::Status Pin(v1::SavedConditions& saved) const;
  absl::Status TurnKnobs(bool switches, v1::SavedConditions& saved) const;
  absl::Status Undo() const;
  absl::Status LeaveMode(v1::SavedConditions& saved) const;
  absl::Status Save(const v1::SavedConditions& saved) const;

  os::Path saved_path() const { return state_dir_ / "saved"; }

  board::BoardFiles files_;
  os::Path state_dir_;
  Seconds cap_wait_;
};

inline absl::Status PowerControlNotAllowed() {
  return absl::UnimplementedError(
      "the device's owner has not allowed changing its power mode or clocks; "
      "deploy with "
      "--allow-power-control");
}

}  // namespace boardbench::power

#endif  // BOARDBENCH_AGENT_BOARD_POWER_CONTROL_H_

// Changes a board's power mode and clocks, and puts them back. Needs root.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_CONTROL_H_
#define BOARDBENCH_AGENT_BOARD_POWER_CONTROL_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/board/board_files.h"
#include "agent/board/power_modes.h"
#include "proto/power.pb.h"

namespace boardbench::power {

// What to put back is on disk before anything changes, so a new object on the
// same folder can undo what a dead one did. Every change is read back.
class PowerControl {
 public:
  PowerControl(board::BoardFiles files, os::Path state_dir)
      : files_(std::move(files)), state_dir_(std::move(state_dir)) {}

  // Unimplemented for what the board cannot do. After an error it has its own
  // settings again, if those can be had.
  absl::Status Apply(const v1::Conditions& conditions);

  absl::Status Restore() { return Apply({}); }

  // The board may not have its own settings.
  bool owes_restoring() const { return os::Exists(saved_path()); }

 private:
  absl::Status Change(const v1::Conditions& conditions);
  absl::Status SetMode(uint32_t id) const;
  absl::Status PinClocks() const;
  absl::StatusOr<v1::SavedConditions> Remember() const;
  absl::Status Reinstate(const v1::SavedConditions& saved) const;
  absl::Status RunTool(const board::PowerTools& tools, const char* tool,
                       std::vector<std::string> arguments) const;

  os::Path saved_path() const { return state_dir_ / "saved"; }
  // Where the vendor's program for clocks stores them.
  os::Path clocks_path(const board::PowerTools& tools) const {
    return state_dir_ / os::Path(tools.clocks_program).filename() += ".conf";
  }

  board::BoardFiles files_;
  os::Path state_dir_;
};

// The mode of that name or id, if the board can enter it without a reboot.
// Unimplemented otherwise.
absl::StatusOr<board::PowerMode> ChoosePowerMode(const board::BoardFiles& files,
                                                 const std::string& wanted);

inline absl::Status PowerControlNotAllowed() {
  return absl::UnimplementedError(
      "the device's owner has not allowed changing its power mode or clocks; "
      "deploy with "
      "--allow-power-control");
}

}  // namespace boardbench::power

#endif  // BOARDBENCH_AGENT_BOARD_POWER_CONTROL_H_

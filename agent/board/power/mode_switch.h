// Changing the power mode, through the vendor's program.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_MODE_SWITCH_H_
#define BOARDBENCH_AGENT_BOARD_POWER_MODE_SWITCH_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "agent/board/board_files.h"
#include "agent/board/power/settings.h"
#include "agent/board/power_modes.h"

namespace boardbench::power {

// The mode of that name or id, or for "slower" the next below the present one,
// if the board can enter it without a reboot. Unimplemented otherwise.
absl::StatusOr<board::PowerMode> ChoosePowerMode(const board::BoardFiles& files,
                                                 const std::string& wanted);

// Unpins the clocks, and applies the mode even if the board is in it.
absl::Status ApplyMode(const board::BoardFiles& files, uint32_t id);

struct ModeSettings {
  // All that ApplyMode may write.
  Settings settings;
  // What throttles the board, if anything. The kernel then shows its cap in
  // place of the clocks' maxima, so those are left out.
  std::string cap;
};

// Waits up to `patience` for a cap to lift.
ModeSettings ReadModeSettings(const board::BoardFiles& files, Seconds patience);

// Applies the present mode again, and drops the settings that this leaves as
// they were: the mode's own, and caps that give no other sign. The rest were
// set by hand.
absl::Status KeepHandSet(const board::BoardFiles& files, uint32_t present_id,
                         Settings& settings);

}  // namespace boardbench::power

#endif  // BOARDBENCH_AGENT_BOARD_POWER_MODE_SWITCH_H_

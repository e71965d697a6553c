// A board's power modes. Reading them needs no root.
#ifndef BOARDBENCH_AGENT_BOARD_POWER_MODES_H_
#define BOARDBENCH_AGENT_BOARD_POWER_MODES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "agent/board/board_files.h"
#include "proto/device.pb.h"

namespace boardbench::board {

struct PowerMode {
  uint32_t id = 0;
  std::string name;
  int cores = 0;
  // The highest clocks allowed; infinite where there is no cap.
  double gpu_cap = 0;
  double cpu_cap = 0;
  double memory_cap = 0;
  // Between modes that differ in this, a change takes a reboot.
  std::string boot_setting;
};

// A vendor's files and programs for power modes and clocks.
struct PowerTools {
  const char* modes_file = "";
  std::vector<PowerMode> (*parse_modes)(const std::string& text) = nullptr;
  // Has the id of the mode that holds.
  const char* status_file = "";
  std::optional<uint32_t> (*parse_status)(const std::string& text) = nullptr;
  // Run with its option and a mode's id.
  const char* mode_program = "";
  const char* mode_option = "";
  // Pins the clocks when run alone. Each option is followed by a file.
  const char* clocks_program = "";
  const char* store_option = "";
  const char* restore_option = "";
  // What the programs print when they fail and still exit with 0.
  const char* failure_sign = nullptr;
};

// Null if the board has none of any family's.
const PowerTools* FindPowerTools(const BoardFiles& files);

// Empty on a board without any.
std::vector<PowerMode> ReadPowerModes(const BoardFiles& files);

std::optional<uint32_t> ReadPowerModeId(const BoardFiles& files);

// By id or by name, in any case and with or without "MODE_". Null if none fits.
const PowerMode* FindPowerMode(const std::vector<PowerMode>& modes,
                               const std::string& wanted);

void AddPowerModeFacts(const BoardFiles& files, v1::DeviceFacts& facts);

}  // namespace boardbench::board

#endif  // BOARDBENCH_AGENT_BOARD_POWER_MODES_H_

// A Jetson's power modes, read from nvpmodel's files, which needs no root.
#ifndef BOARDBENCH_AGENT_BOARD_NVPMODEL_H_
#define BOARDBENCH_AGENT_BOARD_NVPMODEL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "agent/board/board_files.h"
#include "proto/device.pb.h"

namespace boardbench {

struct PowerMode {
  uint32_t id = 0;
  std::string name;
  int cores = 0;
  // The highest clocks allowed; infinite where there is no cap.
  double gpu_cap = 0;
  double cpu_cap = 0;
  double memory_cap = 0;
  // The GPU's power-gating mask. A change takes a reboot.
  std::string gpu_mask;
};

// Empty on other boards.
std::vector<PowerMode> ReadPowerModes(const BoardFiles& files);

std::optional<uint32_t> ReadPowerModeId(const BoardFiles& files);

// By id or by name, in any case and with or without "MODE_". Null if none fits.
const PowerMode* FindPowerMode(const std::vector<PowerMode>& modes,
                               const std::string& wanted);

void AddPowerModeFacts(const BoardFiles& files, v1::DeviceFacts& facts);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_BOARD_NVPMODEL_H_

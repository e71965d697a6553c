// What about a board would spoil its measurements, and the command that mends
// it.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_AILMENTS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_AILMENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto/device.pb.h"

namespace boardbench {

struct Ailment {
  // For scripts: "low_power_mode".
  std::string kind;
  // It makes the board slower than it can be, or leaves an accelerator out.
  bool serious = false;
  // Follows the device's name: "is in power mode 5W, not its fastest, MAXN".
  std::string what;
  // To run on the device.
  std::string command;
};

// Serious ones first. The board's clock is judged if `now_unix_s` is given.
std::vector<Ailment> Diagnose(const v1::DeviceFacts& facts,
                              const v1::Checkup& checkup,
                              std::optional<int64_t> now_unix_s);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_AILMENTS_H_

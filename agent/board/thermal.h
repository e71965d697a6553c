// Temperatures, and the signs that the board is being slowed down.
#ifndef BOARDBENCH_AGENT_BOARD_THERMAL_H_
#define BOARDBENCH_AGENT_BOARD_THERMAL_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/board/board_files.h"

namespace boardbench {

struct ThermalState {
  std::optional<double> max_temp_c;
  // Whether there was any signal of throttling to read.
  bool throttling_known = false;
  // What holds the clocks down now.
  std::vector<std::string> limiters;
  // Counts since boot, by cause. A rise means throttling in between.
  std::map<std::string, double> events;
};

class ThermalSensors {
 public:
  explicit ThermalSensors(const BoardFiles& files);

  ThermalState Read(const BoardFiles& files) const;

 private:
  struct Signal {
    std::string cause;
    Path file;
  };

  void FindCounters(const BoardFiles& files);

  // In millidegrees.
  std::vector<Path> temperatures_;
  // Above 0 while they limit.
  std::vector<Signal> limiters_;
  std::vector<Signal> counters_;
  std::vector<Path> edge_tpus_;
  std::optional<Path> pi_flags_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_BOARD_THERMAL_H_

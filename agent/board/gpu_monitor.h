// A discrete NVIDIA GPU's state, from NVML. The agent loads no vendor library,
// so the driver's own nvidia-smi is its helper process.
#ifndef BOARDBENCH_AGENT_BOARD_GPU_MONITOR_H_
#define BOARDBENCH_AGENT_BOARD_GPU_MONITOR_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/board/sensors.h"
#include "common/os/line_source.h"

namespace boardbench::board {

class GpuMonitor {
 public:
  // Null where there is no such GPU. A Jetson's is read through sysfs.
  static std::unique_ptr<GpuMonitor> Start(const BoardFiles& files, int gpu);

  // Adds the latest figures, unless they are stale. Never waits.
  void AddTo(Snapshot& snapshot);

  // Call before a round. Drops what piled up meanwhile, starts the helper again
  // if it has ended, and waits a moment for a fresh line.
  void CatchUp();

  // As in PowerSource.
  Seconds power_lag() const { return power_lag_; }

  // The last thing that the helper said.
  std::string last_words() const;

  GpuMonitor(os::Path program, int gpu)
      : program_(std::move(program)), gpu_(gpu) {}

 private:
  bool AwaitLine();
  void TakeLines(Instant now);

  os::Path program_;
  int gpu_;
  std::optional<os::LineSource> helper_;
  std::vector<std::string> latest_;
  Instant heard_at_;
  Seconds power_lag_{};
};

// Of all such GPUs together. 0 if there is none, or it does not say in time.
double FreeGpuBytes(const BoardFiles& files);

// From one line of the helper's, split at its commas.
void AddGpuFigures(const std::vector<std::string>& fields, Snapshot& snapshot);

}  // namespace boardbench::board

#endif  // BOARDBENCH_AGENT_BOARD_GPU_MONITOR_H_

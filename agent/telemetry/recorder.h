// Watches the board from a thread of its own, from construction until Finish.
#ifndef BOARDBENCH_AGENT_TELEMETRY_RECORDER_H_
#define BOARDBENCH_AGENT_TELEMETRY_RECORDER_H_

#include <optional>
#include <set>
#include <string>
#include <thread>

#include "agent/board/gpu_monitor.h"
#include "agent/board/sensors.h"
#include "agent/interrupt.h"
#include "proto/device.pb.h"

namespace boardbench {

class Recorder {
 public:
  // With a `gpu`, which may be null, the power is that GPU's. Both must outlive
  // the recorder.
  Recorder(const Sensors& sensors, GpuMonitor* gpu,
           std::chrono::milliseconds interval);

  // Must be called, once.
  v1::Telemetry Finish();

 private:
  Snapshot Read();
  void Add(const Snapshot& now);

  const Sensors& sensors_;
  GpuMonitor* gpu_;
  Seconds own_time_at_start_;
  std::optional<double> swapped_at_start_;
  Snapshot first_;
  Snapshot last_;
  std::set<std::string> throttle_causes_;
  v1::Telemetry telemetry_;
  Interrupt stop_;
  std::thread thread_;
};

// The marks for CPU time and memory that a round did not have to itself. `own`
// is the CPU time of the agent and its children between the snapshots.
std::vector<v1::Mark> DisturbanceMarks(const Snapshot& first,
                                       const Snapshot& last, Seconds own,
                                       double swapped_pages);

v1::Mark MakeMark(v1::Mark::Kind kind, const std::string& detail);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_TELEMETRY_RECORDER_H_

// Watches the board from a ticker's thread, from construction until Finish.
#ifndef BOARDBENCH_AGENT_TELEMETRY_RECORDER_H_
#define BOARDBENCH_AGENT_TELEMETRY_RECORDER_H_

#include <optional>
#include <set>
#include <string>

#include "agent/board/gpu_monitor.h"
#include "agent/board/heat_gauge.h"
#include "agent/board/sensors.h"
#include "agent/telemetry/ticker.h"
#include "proto/device.pb.h"
#include "proto/event.pb.h"

namespace boardbench::telemetry {

// The board at the start or the end of a round.
struct Boundary {
  board::Snapshot snapshot;
  // Of the agent and its children so far.
  Seconds own_cpu_time{};
};

class Recorder {
 public:
  // With a `gpu`, which may be null, the power is that GPU's. All must outlive
  // the recorder. The end of the round before, if that was a moment ago, serves
  // as `start` and saves a reading.
  Recorder(const board::Sensors& sensors, board::GpuMonitor* gpu,
           board::HeatGauge& heat, Ticker& ticker,
           std::chrono::milliseconds interval,
           const std::optional<Boundary>& start = std::nullopt);

  // Must be called, once.
  v1::Telemetry Finish();

  // After Finish.
  const Boundary& end() const { return end_; }

 private:
  board::Snapshot Read(board::Sensors::Moment moment);
  Boundary ReadBoundary();
  void Add(const board::Snapshot& now);

  const board::Sensors& sensors_;
  board::GpuMonitor* gpu_;
  board::HeatGauge& heat_;
  Ticker& ticker_;
  Boundary start_;
  Boundary end_;
  board::Snapshot last_;
  std::set<std::string> throttle_causes_;
  v1::Telemetry telemetry_;
};

// The marks for CPU time and memory that a round did not have to itself. `own`
// is the CPU time of the agent and its children between the snapshots.
std::vector<v1::Mark> DisturbanceMarks(const board::Snapshot& first,
                                       const board::Snapshot& last, Seconds own,
                                       double swapped_pages);

v1::Mark MakeMark(v1::Mark::Kind kind, const std::string& detail);

// From the round's telemetry, adds the metric `gpu_load`, the counter
// `gpu_readings` and the detail `gpu_use`, which is "busy" or "idle". Adds
// nothing if the load was never read while the command ran.
void AddGpuUse(v1::Round& round);

}  // namespace boardbench::telemetry

#endif  // BOARDBENCH_AGENT_TELEMETRY_RECORDER_H_

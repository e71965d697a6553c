#include "agent/telemetry/gpu_use.h"

namespace boardbench {

void AddGpuUse(v1::Round& round) {
  const auto& readings = round.telemetry().readings();
  if (readings.empty()) return;
  // What came before is `setup`.
  const double from_s = readings.rbegin()->at_s() - round.charged_s();
  double sum = 0;
  int count = 0;
  for (const v1::Reading& reading : readings) {
    if (!reading.has_gpu_load() || reading.at_s() < from_s) continue;
    sum += reading.gpu_load();
    ++count;
  }
  if (count == 0) return;
  (*round.mutable_metrics())["gpu_load"] = sum / count;
  (*round.mutable_counters())["gpu_readings"] = count;
  (*round.mutable_details())["gpu_use"] = sum > 0 ? "busy" : "idle";
}

}  // namespace boardbench

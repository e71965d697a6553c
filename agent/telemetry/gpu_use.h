// How busy the GPU was under a user's command.
#ifndef BOARDBENCH_AGENT_TELEMETRY_GPU_USE_H_
#define BOARDBENCH_AGENT_TELEMETRY_GPU_USE_H_

#include "proto/event.pb.h"

namespace boardbench {

// From the round's telemetry, adds the metric `gpu_load`, the counter
// `gpu_readings` and the detail `gpu_use`, which is "busy" or "idle". Adds
// nothing if the load was never read while the command ran.
void AddGpuUse(v1::Round& round);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_TELEMETRY_GPU_USE_H_

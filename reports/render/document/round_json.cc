#include "reports/render/document/round_json.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/container/inlined_vector.h"

namespace boardbench {
namespace {

void SetReading(const v1::Reading& now, JsonWriter& json) {
  json.SetIf(now.has_at_s(), "at_s", now.at_s())
      .SetIf(now.has_cpu_mhz(), "cpu_mhz", now.cpu_mhz())
      .SetIf(now.has_gpu_mhz(), "gpu_mhz", now.gpu_mhz())
      .SetIf(now.has_cpu_load(), "cpu_load", now.cpu_load())
      .SetIf(now.has_gpu_load(), "gpu_load", now.gpu_load())
      .SetIf(now.has_max_temp_c(), "max_temp_c", now.max_temp_c())
      .SetIf(now.has_throttled(), "throttled", now.throttled())
      .SetIf(now.has_power_w(), "power_w", now.power_w());
}

void SetPowerTrace(const v1::PowerTrace& trace, JsonWriter& json) {
  // The two lists are pairs, which must stay in step.
  absl::InlinedVector<double, 64> at_s;
  absl::InlinedVector<double, 64> watts;
  for (int i = 0; i < std::min(trace.at_s_size(), trace.watts_size()); ++i) {
    if (!std::isfinite(trace.at_s(i)) || !std::isfinite(trace.watts(i)))
      continue;
    at_s.push_back(trace.at_s(i));
    watts.push_back(trace.watts(i));
  }
  json.SetIf(trace.has_source(), "source", trace.source())
      .SetAny("at_s", at_s)
      .SetAny("watts", watts)
      .SetIf(trace.averaged(), "averaged", true)
      .SetIf(trace.has_idle_w(), "idle_w", trace.idle_w());
}

void SetTelemetry(const v1::Telemetry& board, JsonWriter& json) {
  if (!board.readings().empty()) {
    json.Each("readings", board.readings(),
              [&](const v1::Reading& now) { SetReading(now, json); });
  }
  json.SetAny("marks", board.marks())
      .SetIf(board.has_throttled_at_s(), "throttled_at_s",
             board.throttled_at_s())
      .SetIf(board.has_sensor(), "sensor",
             [&] { SetPowerTrace(board.sensor(), json); })
      .SetIf(board.has_meter(), "meter",
             [&] { SetPowerTrace(board.meter(), json); })
      .SetIf(board.has_idle_from_s(), "idle_from_s", board.idle_from_s())
      .SetIf(board.has_idle_to_s(), "idle_to_s", board.idle_to_s());
}

}  // namespace

void SetRound(const v1::Round& round, double median_s, JsonWriter& json) {
  json.Set("block", round.block())
      .Set("median_s", median_s)
      .Set("samples_s", round.samples_s())
      .Set("warmup_s", round.warmup_s())
      .Set("batch", std::max<uint64_t>(round.batch(), 1))
      .Set("phases_s", round.phases_s())
      .SetIf(round.has_inputs_s(), "inputs_s", round.inputs_s())
      .SetIf(round.charged_s() > 0, "charged_s", round.charged_s())
      .SetIf(round.has_sampling_at_s(), "sampling_at_s", round.sampling_at_s())
      .SetAny("boot_id", round.boot_id())
      .SetIf(round.has_peak_memory_bytes(), "peak_memory_bytes",
             round.peak_memory_bytes())
      .SetAny("input_digest", round.input_digest())
      .Set("verified", round.verified())
      .Set("metrics", round.metrics())
      .SetAny("counters", round.counters())
      .Set("details", round.details())
      .SetAny("caveats", round.caveats())
      .SetAny("predictions", round.predictions())
      .SetIf(round.has_reference_kernel_s(), "reference_kernel_s",
             round.reference_kernel_s())
      .SetIf(round.has_telemetry(), "telemetry",
             [&] { SetTelemetry(round.telemetry(), json); });
}

}  // namespace boardbench

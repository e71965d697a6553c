#include "agent/board/gpu_monitor.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace boardbench {
namespace {

enum Field { kClock, kLoad, kTemperature, kPower, kThrottleReasons, kFields };
constexpr char kQuery[] =
    "--query-gpu=clocks.sm,utilization.gpu,temperature.gpu,power.draw,"
    "clocks_throttle_reasons.active";

// NVML's bits. The others say that the GPU is idle or was set so on purpose.
constexpr std::pair<uint64_t, const char*> kThrottleBits[] = {
    {0x4, "GPU power cap"},
    {0x8, "GPU hardware slowdown"},
    {0x20 | 0x40, "GPU thermal slowdown"},
    {0x80, "GPU power brake"}};

}  // namespace

std::unique_ptr<GpuMonitor> GpuMonitor::Start(const BoardFiles& files,
                                              int gpu) {
  if (files.Has("dev/nvmap")) return nullptr;
  for (const char* program :
       {"usr/bin/nvidia-smi", "usr/lib/wsl/lib/nvidia-smi"}) {
    absl::StatusOr<LineSource> helper = LineSource::Start(
        {files.root() / program, kQuery, "--format=csv,noheader,nounits",
         absl::StrCat("--id=", gpu), "--loop-ms=100"});
    if (helper.ok()) return std::make_unique<GpuMonitor>(*std::move(helper));
  }
  return nullptr;
}

void GpuMonitor::AddTo(Snapshot& snapshot) {
  for (const std::string& line : helper_.TakeLines()) {
    latest_ = absl::StrSplit(line, ',');
    heard_at_ = snapshot.at;
  }
  if (latest_.size() != kFields || snapshot.at - heard_at_ > Seconds(0.5))
    return;
  // What a GPU does not have reads "[N/A]".
  snapshot.gpu_mhz = ParseNumber(latest_[kClock]);
  if (const auto percent = ParseNumber(latest_[kLoad]))
    snapshot.gpu_load = *percent / 100;
  KeepMost(snapshot.thermal.max_temp_c, ParseNumber(latest_[kTemperature]));
  snapshot.gpu_watts = ParseNumber(latest_[kPower]);
  uint64_t reasons = 0;
  if (!absl::SimpleHexAtoi(latest_[kThrottleReasons], &reasons)) return;
  snapshot.thermal.throttling_known = true;
  for (const auto& [bits, cause] : kThrottleBits) {
    if ((reasons & bits) != 0) snapshot.thermal.limiters.emplace_back(cause);
  }
}

}  // namespace boardbench

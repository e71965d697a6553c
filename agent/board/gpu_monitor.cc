#include "agent/board/gpu_monitor.h"

#include <poll.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace boardbench::board {
namespace {

enum Field { kClock, kLoad, kTemperature, kPower, kThrottleReasons, kFields };

// On Ampere and later the second is the mean of a whole second, but older
// drivers lack the first.
constexpr std::pair<const char*, Seconds> kPowerFields[] = {
    {"power.draw.instant", Seconds(0)}, {"power.draw", Seconds(1)}};

// NVML's bits. The others say that the GPU is idle or was set so on purpose.
constexpr std::pair<uint64_t, const char*> kThrottleBits[] = {
    {0x4, "GPU power cap"},
    {0x8, "GPU hardware slowdown"},
    {0x20 | 0x40, "GPU thermal slowdown"},
    {0x80, "GPU power brake"}};

std::optional<os::Path> FindNvidiaSmi(const BoardFiles& files) {
  if (files.Has("dev/nvmap")) return std::nullopt;
  for (const char* program :
       {"usr/bin/nvidia-smi", "usr/lib/wsl/lib/nvidia-smi"}) {
    if (files.Has(program)) return files.root() / program;
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<GpuMonitor> GpuMonitor::Start(const BoardFiles& files,
                                              int gpu) {
  const std::optional<os::Path> program = FindNvidiaSmi(files);
  return program ? std::make_unique<GpuMonitor>(*program, gpu) : nullptr;
}

double FreeGpuBytes(const BoardFiles& files) {
  const std::optional<os::Path> program = FindNvidiaSmi(files);
  if (!program) return 0;
  absl::StatusOr<os::LineSource> helper = os::LineSource::Start(
      {*program, "--query-gpu=memory.free", "--format=csv,noheader,nounits"});
  // A driver that is not kept loaded takes seconds.
  const Instant deadline = After(MonotonicClock().Now(), Seconds(10));
  double mebibytes = 0;
  while (helper.ok() && !helper->ended() && MonotonicClock().Now() < deadline) {
    pollfd event{.fd = helper->fd(), .events = POLLIN};
    poll(&event, 1, /*timeout=*/100);
    for (const std::string& line : helper->TakeLines())
      mebibytes += ParseNumber(line).value_or(0);
  }
  return mebibytes * (1 << 20);
}

void GpuMonitor::CatchUp() {
  if (helper_) {
    // A full pipe takes two reads, and the helper's blocked write comes after.
    for (int i = 0; i < 3; ++i) helper_->TakeLines();
    if (AwaitLine() || !helper_->ended()) return;
  }
  for (const auto& [power, lag] : kPowerFields) {
    power_lag_ = lag;
    helper_.reset();
    absl::StatusOr<os::LineSource> started = os::LineSource::Start(
        {program_,
         absl::StrCat("--query-gpu=clocks.sm,utilization.gpu,temperature.gpu,",
                      power, ",clocks_throttle_reasons.active"),
         "--format=csv,noheader,nounits", absl::StrCat("--id=", gpu_),
         "--loop-ms=100"});
    if (!started.ok()) return;
    helper_.emplace(*std::move(started));
    if (AwaitLine() || !helper_->ended()) return;
  }
}

bool GpuMonitor::AwaitLine() {
  const Instant deadline = After(MonotonicClock().Now(), Seconds(1));
  latest_.clear();
  while (latest_.size() != kFields && !helper_->ended() &&
         MonotonicClock().Now() < deadline) {
    pollfd event{.fd = helper_->fd(), .events = POLLIN};
    poll(&event, 1, /*timeout=*/100);
    TakeLines(MonotonicClock().Now());
  }
  return latest_.size() == kFields;
}

void GpuMonitor::TakeLines(Instant now) {
  if (!helper_) return;
  for (const std::string& line : helper_->TakeLines()) {
    if (line.empty()) continue;
    latest_ = absl::StrSplit(line, ',');
    heard_at_ = now;
  }
}

std::string GpuMonitor::last_words() const {
  return ValidUtf8(absl::StrJoin(latest_, ",").substr(0, 200));
}

void GpuMonitor::AddTo(Snapshot& snapshot) {
  TakeLines(snapshot.at);
  if (snapshot.at - heard_at_ <= Seconds(0.5)) AddGpuFigures(latest_, snapshot);
}

void AddGpuFigures(const std::vector<std::string>& fields, Snapshot& snapshot) {
  if (fields.size() != kFields) return;
  // What a GPU does not have reads "[N/A]".
  snapshot.gpu_mhz = ParseNumber(fields[kClock]);
  if (const auto percent = ParseNumber(fields[kLoad]))
    snapshot.gpu_load = *percent / 100;
  KeepMost(snapshot.thermal.max_temp_c, ParseNumber(fields[kTemperature]));
  snapshot.gpu_watts = ParseNumber(fields[kPower]);
  uint64_t reasons = 0;
  if (!absl::SimpleHexAtoi(fields[kThrottleReasons], &reasons)) return;
  snapshot.thermal.throttling_known = true;
  for (const auto& [bits, cause] : kThrottleBits) {
    if ((reasons & bits) != 0) snapshot.thermal.limiters.emplace_back(cause);
  }
}

}  // namespace boardbench::board

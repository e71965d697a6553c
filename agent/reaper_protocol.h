// Between the agent and boardbench-reaper, which are always of one build.
#ifndef BOARDBENCH_AGENT_REAPER_PROTOCOL_H_
#define BOARDBENCH_AGENT_REAPER_PROTOCOL_H_

#include <cstdint>

namespace boardbench {

// A socket to the agent. When it closes, the reaper ends every descendant.
// Descriptors below it pass to the runner.
inline constexpr int kReaperControlFd = 4;

// Written to the control socket once no descendant is left.
struct ReaperReport {
  // CLOCK_MONOTONIC just before the runner was started.
  double spawned_at_s = 0;
  int64_t peak_resident_kib = 0;
  int wait_status = 0;
  // A signal from outside that made the reaper end the runner, or 0.
  int reaper_signal = 0;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_REAPER_PROTOCOL_H_

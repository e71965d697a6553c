// A thread that does something at intervals. Starting and stopping do not wake
// it, so a round shorter than the interval pays next to nothing.
#ifndef BOARDBENCH_AGENT_TELEMETRY_TICKER_H_
#define BOARDBENCH_AGENT_TELEMETRY_TICKER_H_

#include <chrono>
#include <functional>
#include <thread>

#include "agent/process/interrupt.h"
#include "common/base/mutex.h"
#include "common/os/files.h"

namespace boardbench::telemetry {

class Ticker {
 public:
  Ticker();
  ~Ticker();

  // Calls `tick` after each pause of `interval`.
  void Start(std::chrono::milliseconds interval, std::function<void()> tick);
  // Waits for a tick that is under way.
  void Stop();

 private:
  // Zero disarms.
  void Arm(std::chrono::milliseconds delay) const;
  void Serve();

  const os::Fd timer_;
  process::Interrupt ending_;
  Mutex mutex_;
  std::chrono::milliseconds interval_ ABSL_GUARDED_BY(mutex_){};
  std::function<void()> tick_ ABSL_GUARDED_BY(mutex_);
  std::thread thread_;
};

}  // namespace boardbench::telemetry

#endif  // BOARDBENCH_AGENT_TELEMETRY_TICKER_H_

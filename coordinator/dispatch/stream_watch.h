// Notices an event stream that has gone silent, or that talks without end.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_STREAM_WATCH_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_STREAM_WATCH_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "common/base/clock.h"
#include "proto/agent.pb.h"

namespace boardbench::dispatch {

class StreamWatch {
 public:
  // No job that runs goes longer than `longest_round` without an event.
  StreamWatch(Seconds longest_round, const Clock& clock)
      : longest_round_(longest_round), clock_(clock) {}

  // Also after the coordinator has slept, which was not the agent's fault.
  void Open();
  void Close() { last_heard_.reset(); }
  bool open() const { return last_heard_.has_value(); }

  // An error is as for EventCheck::Check.
  absl::Status Hear(const v1::FollowResponse& response);
  // A link fault if the heartbeats have stopped.
  absl::Status CheckPulse() const;
  // For how long the open stream has brought heartbeats at most.
  Seconds WithoutEvents() const;

 private:
  Seconds longest_round_;
  const Clock& clock_;
  Instant last_event_;
  std::optional<Instant> last_heard_;
  // How long the job was heard to run since its last event. An outage is no
  // part of it, since the board may have been off.
  Seconds fruitless_{};
  uint64_t heartbeats_ = 0;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_STREAM_WATCH_H_

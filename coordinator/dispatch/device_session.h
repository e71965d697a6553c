// Takes one device through one job: handshake, files, submission, events.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_DEVICE_SESSION_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_DEVICE_SESSION_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/base/clock.h"
#include "coordinator/dispatch/backoff.h"
#include "coordinator/dispatch/event_check.h"
#include "coordinator/dispatch/file_sender.h"
#include "coordinator/dispatch/session_observer.h"
#include "coordinator/dispatch/stream_watch.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/remote/agent_client.h"
#include "coordinator/remote/connection_limit.h"
#include "proto/record.pb.h"

namespace boardbench::dispatch {

struct SessionRules {
  // How long to try for a device that answered before, and for one that never
  // has. The default is enough for an agent that was started a moment ago.
  Seconds reconnect_for{60};
  Seconds first_contact_for{1.5};
  // End once the agent has the job.
  bool detach = false;
  // The time since the run began, for the job's deadline.
  std::function<Seconds()> spent = [] { return Seconds::zero(); };
};

// It never blocks: it acts when the network calls back, and on Tick. After a
// broken link it starts again from the handshake, which is safe because every
// call can be repeated.
class DeviceSession {
 public:
  // What a run's sessions share.
  struct Context {
    const v1::Job& job;
    const SessionRules& rules;
    remote::Network& network;
    SessionObserver& observer;
    const Clock& clock;
    std::mt19937& random;
    const Secrets& secrets;
    bool needs_facts;
    FileSupply files;
    CasePlaces places;
    Seconds job_time_limit;
    Seconds cleanup_time_limit;
    remote::HandshakeWindow handshakes;
  };

  // `past` is what an earlier coordinator stored of the device, or null.
  DeviceSession(fleet::Device device, const v1::DeviceRecord* past,
                Context& context);
  DeviceSession(const DeviceSession&) = delete;

  // It has no connection, and the pause after its last attempt is over.
  bool WantsToConnect() const;
  // Takes up room in the context's handshakes until the agent answers.
  void Connect();

  // Call a few times a second.
  void Tick();

  // Says that every event passed to the observer so far is stored durably.
  void NoteStored();

  // Says that this process has not run for a while, so its patience starts
  // anew.
  void NoteAwoken();

  // Asks the agent to end the job, and goes on taking its last events.
  void Cancel();

  // Stops waiting for the agent.
  void Abandon();

  const fleet::Device& device() const { return device_; }
  bool done() const { return done_; }
  // Patience has run out. It goes on trying until it is abandoned.
  bool overdue() const { return overdue_.has_value(); }

 private:
  void Disconnect();
  void OnDescribed(const v1::DescribeResponse& description);
  // Made anew each time, as a fleet's copies may not fit in memory together.
  v1::Job OwnJob() const;
  void Offer();
  void OnFilesSent(const absl::Status& status);
  void Submit();
  void OnSubmitted(const absl::Status& status);
  void Leave();
  void Follow();
  void Receive(const v1::FollowResponse& response);
  void OnStreamEnded(const absl::Status& status);
  void EnforceDeadline();
  void SendCancel();
  void Acknowledge();
  void NoteHeadway();
  void Fail(const absl::Status& error);
  void Retry(const absl::Status& error);
  void RefuseNonsense(const absl::Status& nonsense);
  void NoteGivenUp(v1::CaseStatus status, const std::string& reason);
  void GiveUp(v1::CaseStatus status, const std::string& reason);
  void Finish();
  // Negative before the deadline, and without one.
  Seconds PastDeadline() const;

  fleet::Device device_;
  Context& context_;
  // Null between attempts and when done.
  std::unique_ptr<remote::AgentClient> client_;
  FileSender files_;
  EventCheck events_;
  StreamWatch stream_;
  Backoff backoff_;

  // Empty unless the job depends on them.
  v1::DeviceFacts facts_;
  // Each time that the agent had no room for the files, a model gave way.
  std::vector<std::string> no_room_;
  // Those that its own cases need.
  Secrets secrets_;

  // It answered this coordinator or an earlier one.
  bool met_ = false;
  bool may_have_job_ = false;
  int submissions_ = 0;
  // The present connection has had its handshake.
  bool greeted_ = false;

  uint64_t acknowledged_ = 0;
  Instant next_acknowledgement_;

  std::optional<v1::JobFinished> overdue_;
  bool cancelling_ = false;
  // It is given up, and only waits for the answer to a cancel.
  bool parting_ = false;
  bool done_ = false;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_DEVICE_SESSION_H_

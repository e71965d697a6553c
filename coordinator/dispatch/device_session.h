// Takes one device through one job: handshake, files, submission, events.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_DEVICE_SESSION_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_DEVICE_SESSION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/clock.h"
#include "coordinator/config/fleet.h"
#include "coordinator/dispatch/agent_client.h"
#include "coordinator/plan/plan.h"

namespace boardbench {

// Hears how a device's job goes.
class SessionObserver {
 public:
  virtual ~SessionObserver() = default;

  // What the coordinator is doing about the device, such as "sending files".
  virtual void OnActivity(const std::string& device,
                          const std::string& activity) = 0;
  virtual void OnProgress(const std::string& device,
                          const v1::Progress& progress) = 0;
  // Each event once, in sequence.
  virtual void OnEvent(const std::string& device, const v1::Event& event) = 0;
  virtual void OnGivenUp(const std::string& device,
                         const v1::JobFinished& end) = 0;
};

// It never blocks: it acts when the network calls back, and on Tick. After a
// broken link it starts again from the handshake, which is safe because every
// call can be repeated.
class DeviceSession {
 public:
  struct Context {
    const Plan& plan;
    Network& network;
    SessionObserver& observer;
    const Clock& clock;
    // How long to try for a device that answered before.
    Seconds reconnect_for;
  };

  // Starts at once.
  DeviceSession(Device device, const Context& context);
  DeviceSession(const DeviceSession&) = delete;

  // Call a few times a second.
  void Tick();

  // Says that every event passed to the observer so far is stored durably.
  void NoteStored();

  // Asks the agent to end the job, and goes on taking its last events.
  void Cancel();

  // Stops waiting for the agent.
  void Abandon();

  bool done() const { return done_; }

 private:
  void Connect();
  void OnDescribed(const v1::DescribeResponse& description);
  void UploadNext();
  void Submit();
  void Follow();
  void SendCancel();
  void Receive(const v1::FollowResponse& response);
  void Acknowledge();
  void Fail(const absl::Status& error);
  void GiveUp(v1::CaseStatus status, const std::string& reason);
  void Finish();
  // A callback that runs `next` on success and Fail otherwise.
  AgentClient::Done Then(void (DeviceSession::*next)());
  const std::string& job_id() const { return context_.plan.job.id(); }

  Device device_;
  Context context_;
  // Null between attempts and when done.
  std::unique_ptr<AgentClient> client_;
  std::vector<v1::FileRef> to_upload_;

  // Absent until the agent has answered once.
  std::optional<std::string> epoch_;
  bool submit_sent_ = false;
  // Present while following.
  std::optional<Instant> last_heard_;
  uint64_t received_ = 0;
  bool job_finished_ = false;

  uint64_t stored_ = 0;
  uint64_t acknowledged_ = 0;
  Instant next_acknowledgement_;

  std::optional<Instant> failing_since_;
  Instant retry_at_;
  bool cancelling_ = false;
  bool done_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_DEVICE_SESSION_H_

// Asynchronous calls to agents, all served by the one thread that polls, so
// that a thousand devices need no thousand threads.
#ifndef BOARDBENCH_COORDINATOR_REMOTE_AGENT_CLIENT_H_
#define BOARDBENCH_COORDINATOR_REMOTE_AGENT_CLIENT_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/base/secrets.h"
#include "common/os/files.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/plan/cases/plan_file.h"
#include "proto/agent.pb.h"

namespace boardbench::remote {

// How much an agent is to say of its board. A glance disturbs no job.
enum class Detail {
  kGreeting,
  kFacts,
  kCheckup,
  kCapture,
  kGlance,
  kGlanceAndCheckup
};

// One connection. Callbacks run inside Network::Poll, and may destroy the
// client. Destroying it abandons its calls: their callbacks never run.
class AgentClient {
 public:
  template <typename Response>
  using Reply = std::function<void(const absl::StatusOr<Response>&)>;
  using Done = std::function<void(const absl::Status&)>;
  using OnChunk = std::function<void(uint64_t sent)>;

  virtual ~AgentClient() = default;

  // A version that does not fit this coordinator's is an error.
  virtual void Describe(Detail detail, Reply<v1::DescribeResponse> reply) = 0;
  virtual void FindMissingFiles(const v1::FindMissingFilesRequest& request,
                                Reply<v1::FindMissingFilesResponse> reply) = 0;
  // From `offset` on. `content` must outlive the call. `on_chunk` runs whenever
  // the agent has taken more, and hears how much of the file it has been sent.
  virtual void UploadFile(const v1::FileRef& file,
                          const cases::PlanFile& content, uint64_t offset,
                          OnChunk on_chunk, Done done) = 0;
  // They go with each Submit and Follow from now on.
  virtual void UseSecrets(const Secrets& secrets) = 0;
  // `spent` is how much of the job's deadline has passed.
  virtual void Submit(const v1::Job& job, Seconds spent, Done done) = 0;
  virtual void Follow(const std::string& job_id, uint64_t after_sequence,
                      std::function<void(const v1::FollowResponse&)> receive,
                      Done done) = 0;
  virtual void Acknowledge(const std::string& job_id, uint64_t sequence,
                           Done done) = 0;
  virtual void Cancel(const v1::CancelRequest& request,
                      Reply<v1::CancelResponse> reply) = 0;
};

// Must outlive its clients.
class Network {
 public:
  virtual ~Network() = default;

  // The connection is made by the first call.
  virtual std::unique_ptr<AgentClient> Connect(const fleet::Device& device) = 0;

  // Runs the callbacks that are due, waiting up to `patience` for the first.
  virtual void Poll(Seconds patience) = 0;
};

// Whether trying again may help.
inline bool IsLinkFault(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

}  // namespace boardbench::remote

#endif  // BOARDBENCH_COORDINATOR_REMOTE_AGENT_CLIENT_H_

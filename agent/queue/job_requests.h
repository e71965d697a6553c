// What coordinators ask the queue to change, as agent.proto promises it.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_REQUESTS_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_REQUESTS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/queue/job_table.h"
#include "agent/queue/job_writer.h"
#include "common/rpc/revocations.h"

namespace boardbench::queue {

inline constexpr size_t kMaxUnfinishedJobs = 64;

// Thread-safe.
class JobRequests {
 public:
  JobRequests(JobTable& table, JobWriter& writer,
              const storage::Journal& journal)
      : table_(table), writer_(writer), journal_(journal) {}

  // An owner's second reservation gives the first its length, from now.
  absl::Status Submit(const v1::Job& job, Seconds spent = {},
                      const rpc::Caller& caller = {});
  // For an unfinished job. Those that it has stay as they are. An error says
  // that it still lacks some.
  absl::Status GiveSecrets(const std::string& id, Secrets secrets);
  absl::Status Acknowledge(const std::string& id, uint64_t sequence);
  absl::StatusOr<v1::CancelResponse> Cancel(const v1::CancelRequest& request);
  void CancelRevoked(const rpc::RevocationList& revocations);

 private:
  absl::Status Renew(const TrackedJob& reservation, double reserve_s)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(writer_.changing);

  JobTable& table_;
  JobWriter& writer_;
  const storage::Journal& journal_;
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_REQUESTS_H_

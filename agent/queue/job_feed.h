// What the queue tells of its jobs. Nothing here waits for a write.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_FEED_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_FEED_H_

#include <cstdint>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "agent/queue/job_table.h"
#include "agent/storage/journal.h"

namespace boardbench::queue {

// Thread-safe.
class JobFeed {
 public:
  JobFeed(JobTable& table, const storage::Journal& journal)
      : table_(table), journal_(journal) {}

  void Describe(v1::DescribeResponse& response) const;
  // Adds the jobs, from memory.
  void Glance(v1::Glance& glance) const;
  // Waits up to `patience` for an event after `sequence`, or a change of place.
  absl::StatusOr<v1::FollowResponse> Follow(const std::string& id,
                                            uint64_t sequence,
                                            Seconds patience) const;
  // Waits up to `patience` for the job to finish.
  void AwaitEnd(const std::string& id, Seconds patience) const;

  // Then it needs its files no more.
  bool HasFinished(const std::string& id) const;
  // The digests of the unfinished jobs' files.
  std::set<std::string> FilesInUse() const;
  // No job is unfinished.
  bool Idle() const;

 private:
  // Null once the job has finished, or the agent shuts down.
  const TrackedJob* UnderWay(const std::string& id) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(table_.mutex);
  absl::StatusOr<v1::FollowResponse> EventsAfter(const std::string& id,
                                                 uint64_t sequence) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(table_.mutex);

  JobTable& table_;
  const storage::Journal& journal_;
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_FEED_H_

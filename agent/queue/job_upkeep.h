// Ends the jobs whose time is up, and writes what the disk had refused.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_UPKEEP_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_UPKEEP_H_

#include <optional>

#include "agent/queue/job_table.h"
#include "agent/queue/job_writer.h"
#include "common/base/clock.h"

namespace boardbench::queue {

class JobUpkeep {
 public:
  JobUpkeep(JobTable& table, JobWriter& writer)
      : table_(table), writer_(writer) {}

  // Returns how soon to do so again, if there is any need.
  std::optional<Seconds> RunOnce();
  // Until Shutdown. For a thread of its own.
  void Run();

 private:
  JobTable& table_;
  JobWriter& writer_;
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_UPKEEP_H_

// Hands the jobs to the worker, first come first served, and takes their
// events.
#ifndef BOARDBENCH_AGENT_QUEUE_JOB_TURNS_H_
#define BOARDBENCH_AGENT_QUEUE_JOB_TURNS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/queue/job_table.h"
#include "agent/queue/job_writer.h"

namespace boardbench::queue {

struct Turn {
  v1::Job job;
  std::vector<v1::Outage> outages;
  // It only paused for a full disk, and needs no JobStarted.
  bool continued = false;
};

// For the one worker.
class JobTurns {
 public:
  JobTurns(JobTable& table, JobWriter& writer)
      : table_(table), writer_(writer) {}

  // Waits for a job, which is the running one until Release. Absent after
  // Shutdown.
  std::optional<Turn> Take();
  // Raised when the running job must end or the agent shuts down.
  const process::Interrupt& interrupt() const { return table_.interrupt; }
  // The running job, as Describe shows it.
  v1::QueuedJob Summary() const;
  // The running job's, as far as they have come.
  Secrets RunningSecrets() const;
  // Absent past the running job's last event.
  absl::StatusOr<std::optional<v1::Event>> ReadBack(uint64_t sequence) const;
  // After an error the event is kept, and the job must be released. It has
  // another turn once the event is on disk.
  absl::Status Append(const v1::Event& event);
  // For a folder that the running job needs. Its followers hear of a full disk,
  // until this or an Append succeeds.
  absl::Status MakeFolder(const os::Path& path);
  void SetProgress(const v1::Progress& progress);
  // The running reservation has the board, and its time counts.
  void BeginReservation();
  // Finishes the job if it was cancelled or its time is up, or with `outcome`
  // if that is an error other than Append's.
  void Release(const absl::Status& outcome,
               const std::string& not_restored = "");

 private:
  // False after Shutdown.
  bool AwaitJob() const;
  bool IsShutDown() const;

  JobTable& table_;
  JobWriter& writer_;
};

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_JOB_TURNS_H_

// Runs single rounds.
#ifndef BOARDBENCH_AGENT_ROUNDS_ROUND_RUNNER_H_
#define BOARDBENCH_AGENT_ROUNDS_ROUND_RUNNER_H_

#include <map>
#include <string>

#include "agent/process/interrupt.h"
#include "agent/process/reaper.h"
#include "agent/rounds/placement.h"
#include "agent/rounds/round_result.h"
#include "agent/storage/file_cache.h"
#include "common/base/clock.h"
#include "common/os/files.h"
#include "proto/job.pb.h"
#include "proto/runner.pb.h"

namespace boardbench::rounds {

class RoundRunner {
 public:
  virtual ~RoundRunner() = default;

  // `cache_dir` is the case's own and may not exist yet.
  virtual RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                          const process::Interrupt& interrupt) = 0;

  // When a case has had all the rounds that it needs. A reason may be added to
  // `end`, to say that the case could not be tidied up after.
  virtual void EndCase(v1::CaseFinished& /*end*/) {}

  // After a job's last round, however the job ended. An error says that the
  // board is not as it was found.
  virtual absl::Status EndJob() { return absl::OkStatus(); }
};

// Starts a fresh process for each round.
class ProcessRoundRunner final : public RoundRunner {
 public:
  struct Options {
    os::Path reaper;
    os::Path runner;
    // Where /proc and /sys are.
    os::Path root = "/";
    // For RoundRequest.build_cache_dir. Empty for none.
    os::Path build_cache;
  };

  ProcessRoundRunner(Options options, const storage::FileCache& files,
                     const Clock& clock)
      : options_(std::move(options)),
        reaper_(options_.reaper),
        cores_(options_.root),
        files_(files),
        clock_(clock) {}

  RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                  const process::Interrupt& interrupt) override;
  absl::Status EndJob() override;

 private:
  absl::StatusOr<process::ProcessOutcome> Start(
      const v1::Case& job_case, const Cpus& cpus, const os::Path& cache_dir,
      const process::Interrupt& interrupt);

  Options options_;
  process::Reaper reaper_;
  CoresOfJob cores_;
  const storage::FileCache& files_;
  const Clock& clock_;
  // By the case's folder.
  std::map<os::Path, Instant> admitted_until_;
};

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_ROUND_RUNNER_H_

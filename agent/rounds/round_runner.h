// Runs single rounds.
#ifndef BOARDBENCH_AGENT_ROUNDS_ROUND_RUNNER_H_
#define BOARDBENCH_AGENT_ROUNDS_ROUND_RUNNER_H_

#include <functional>
#include <map>
#include <string>
#include <variant>

#include "agent/process/contained_process.h"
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

// A case that works beside another, and is not timed.
struct LoadWork {
  // Gets each report that the load makes while at work: its memory and the
  // frames that it has dropped, as far as it can tell.
  using AtWork = std::function<void(const v1::RoundReport&)>;

  // For any thread. Its status is CASE_CANCELLED if it lasted until `stop`.
  std::function<v1::CaseFinished(process::Reaper&,
                                 const process::Interrupt& stop, const AtWork&)>
      run;
  // It tells only when its process starts, and not when that has got going.
  bool must_settle = false;
};
using PreparedLoad = std::variant<LoadWork, v1::CaseFinished>;

class RoundRunner {
 public:
  virtual ~RoundRunner() = default;

  // `cache_dir` is the case's own and may not exist yet.
  virtual RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                          const process::Interrupt& interrupt) = 0;

  // A load counts as a case that has begun. Only a runner that starts
  // processes has one.
  virtual PreparedLoad PrepareLoad(const v1::Case& /*load*/,
                                   const os::Path& /*cache_dir*/,
                                   const process::Interrupt& /*interrupt*/) {
    return CaseEnd(v1::CASE_UNSUPPORTED, "this agent runs no loads");
  }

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
  PreparedLoad PrepareLoad(const v1::Case& load, const os::Path& cache_dir,
                           const process::Interrupt& interrupt) override;
  absl::Status EndJob() override;

 private:
  // The error says why this board cannot run the case.
  absl::StatusOr<Placement> Admit(const v1::Case& job_case,
                                  const os::Path& cache_dir);
  absl::StatusOr<process::ProcessRequest> MakeRequest(const v1::Case& job_case,
                                                      const Cpus& cpus,
                                                      const os::Path& cache_dir,
                                                      bool as_load) const;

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

// Keeps the running job's scratch folders under a cap, between its rounds.
#ifndef BOARDBENCH_AGENT_ROUNDS_CAPPED_SCRATCH_H_
#define BOARDBENCH_AGENT_ROUNDS_CAPPED_SCRATCH_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "agent/rounds/round_runner.h"
#include "common/base/clock.h"
#include "common/os/files.h"

namespace boardbench::rounds {

class CappedScratch final : public RoundRunner {
 public:
  // `directory` is the agent's own folder.
  CappedScratch(RoundRunner& rounds, os::Path directory, uint64_t max_bytes,
                const Clock& clock)
      : rounds_(rounds),
        directory_(std::move(directory)),
        max_bytes_(max_bytes),
        clock_(clock) {}

  // Over the cap, the case that holds the most loses its folder at once, and
  // fails in place of its next round.
  RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                  const process::Interrupt& interrupt) override;
  void EndCase(v1::CaseFinished& end) override;
  absl::Status EndJob() override;

 private:
  struct Use {
    os::Path cache_dir;
    uint64_t bytes = 0;
    Instant next_look;
  };

  struct Ended {
    uint64_t bytes = 0;
    // Of its cleanup.
    std::string fault;
  };

  void Measure(const v1::Case& job_case, Use& use);
  void EndLargest();
  void Free(const std::string& case_id);

  RoundRunner& rounds_;
  const os::Path directory_;
  const uint64_t max_bytes_;
  const Clock& clock_;
  // By case, and their sum.
  std::map<std::string, Use> uses_;
  uint64_t total_bytes_ = 0;
  // Cases that the worker has yet to hear of.
  std::map<std::string, Ended> ended_;
};

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_CAPPED_SCRATCH_H_

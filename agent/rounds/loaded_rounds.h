// Runs a case's loads for the length of each of its rounds.
#ifndef BOARDBENCH_AGENT_ROUNDS_LOADED_ROUNDS_H_
#define BOARDBENCH_AGENT_ROUNDS_LOADED_ROUNDS_H_

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "agent/rounds/round_runner.h"

namespace boardbench::rounds {

// Fills `timed.loads` from `job`. Each gets an id of its own, so that it shares
// no folder, `setup` or `cleanup` with the case that it is made from.
void AddLoads(const v1::Job& job, v1::Case& timed);

class LoadedRounds final : public RoundRunner {
 public:
  LoadedRounds(RoundRunner& rounds, os::Path reaper, const Clock& clock)
      : rounds_(rounds), reaper_(std::move(reaper)), clock_(clock) {}

  RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                  const process::Interrupt& interrupt) override;
  void EndCase(v1::CaseFinished& end) override;
  absl::Status EndJob() override;

 private:
  RoundResult RunLoaded(const v1::Case& job_case, const os::Path& cache_dir,
                        const process::Interrupt& interrupt);
  void EndLoads(v1::CaseFinished& end);

  RoundRunner& rounds_;
  os::Path reaper_;
  const Clock& clock_;
  // By the id of a case that has begun: its loads.
  std::map<std::string, std::vector<v1::Case>> loads_;
};

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_LOADED_ROUNDS_H_

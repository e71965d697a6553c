// Times a case that has loads without them too, next to each of its rounds.
#ifndef BOARDBENCH_AGENT_ROUNDS_SLOWDOWN_ROUNDS_H_
#define BOARDBENCH_AGENT_ROUNDS_SLOWDOWN_ROUNDS_H_

#include <map>
#include <string>

#include "agent/rounds/round_runner.h"

namespace boardbench::rounds {

class SlowdownRounds final : public RoundRunner {
 public:
  explicit SlowdownRounds(RoundRunner& rounds) : rounds_(rounds) {}

  RoundResult Run(const v1::Case& job_case, const os::Path& cache_dir,
                  const process::Interrupt& interrupt) override;
  void EndCase(v1::CaseFinished& end) override { rounds_.EndCase(end); }
  absl::Status EndJob() override;

 private:
  RoundRunner& rounds_;
  // By the case's id.
  std::map<std::string, int> rounds_begun_;
};

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_SLOWDOWN_ROUNDS_H_

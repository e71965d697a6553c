// Tells the cases that take their board down from those that were merely there.
#ifndef BOARDBENCH_AGENT_JOBS_BLAME_H_
#define BOARDBENCH_AGENT_JOBS_BLAME_H_

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "agent/jobs/schedule.h"
#include "proto/journal.pb.h"

namespace boardbench::jobs {

class Blame {
 public:
  // `round` was under way when the agent stopped.
  void Note(const v1::Outage& outage, const Schedule::RoundToRun& round) {
    const std::string& id = round.job_case->id();
    if (outage.orderly() && !outage.rebooted()) return;
    ++by_round_[{id, round.block}];
    if (outage.rebooted() && !outage.orderly()) ++crashes_by_case_[id];
  }

  // The agent went down twice in this round, or the board in this case.
  bool Forbids(const Schedule::RoundToRun& round) const {
    const std::string& id = round.job_case->id();
    return IsTwice(by_round_, {id, round.block}) ||
           IsTwice(crashes_by_case_, id);
  }

 private:
  template <typename Key>
  static bool IsTwice(const std::map<Key, int>& counts, const Key& key) {
    const auto found = counts.find(key);
    return found != counts.end() && found->second >= 2;
  }

  std::map<std::pair<std::string, uint32_t>, int> by_round_;
  std::map<std::string, int> crashes_by_case_;
};

}  // namespace boardbench::jobs

#endif  // BOARDBENCH_AGENT_JOBS_BLAME_H_

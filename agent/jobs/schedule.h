// Decides what a job does next, from its events alone, so that a job goes on
// after a restart as if nothing had happened.
#ifndef BOARDBENCH_AGENT_JOBS_SCHEDULE_H_
#define BOARDBENCH_AGENT_JOBS_SCHEDULE_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "common/base/clock.h"
#include "common/stats/stopping_rule.h"
#include "proto/event.pb.h"
#include "proto/job.pb.h"
#include "workloads/command/watched.h"

namespace boardbench::jobs {

// Works in numbered blocks. Each visits the unfinished cases once, in shuffled
// order; between blocks, the groups that have had enough finish.
class Schedule {
 public:
  struct RoundToRun {
    const v1::Case* job_case = nullptr;
    uint32_t block = 0;
  };
  using Step = std::variant<RoundToRun, v1::CaseFinished>;

  // `job` must outlive the schedule.
  explicit Schedule(const v1::Job& job);

  // Absent when every case has finished. Apply what came of each step before
  // asking for the next.
  std::optional<Step> Next();

  void Apply(const v1::Event& event);

  // If no case reaches its precision early.
  Seconds Remaining() const;

 private:
  struct CaseState {
    const v1::Case* job_case = nullptr;
    stats::Evidence evidence;
    // One for each of the evidence's figures.
    std::vector<command::WatchedFigure> watched;
    // Of single operations; of one stream, if there are several.
    size_t latencies = 0;
    bool batched = false;
    bool finished = false;
    v1::StopReason stop_reason = v1::STOP_REASON_UNSPECIFIED;
  };
  // Indices into cases_.
  using Group = std::vector<size_t>;

  void Watch(const v1::Case& fresh, const Group& group);
  static bool LacksTail(const CaseState& state);
  void PlanBlock();
  v1::StopReason WhyStop(const Group& group, size_t block) const;

  uint64_t seed_;
  std::vector<CaseState> cases_;
  std::unordered_map<std::string, size_t> index_by_id_;
  std::vector<Group> groups_;
  std::deque<Step> planned_;
};

}  // namespace boardbench::jobs

#endif  // BOARDBENCH_AGENT_JOBS_SCHEDULE_H_

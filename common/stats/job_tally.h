// How far each case of a job has come, from the job's events. The statuses and
// estimates are those that a report of the same events has.
#ifndef BOARDBENCH_COMMON_STATS_JOB_TALLY_H_
#define BOARDBENCH_COMMON_STATS_JOB_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/stats/interval.h"
#include "proto/agent.pb.h"

namespace boardbench::stats {

// Of one answer to a glance.
inline constexpr size_t kMostGlancedCases = 300;
inline constexpr size_t kLongestGlancedText = 160;

// Not thread-safe, even where it is const.
class JobTally {
 public:
  JobTally() = default;
  explicit JobTally(const v1::Job& job);

  // After the job's end it keeps only what Tell can still need.
  void Apply(const v1::Event& event);

  // Adds the first `most` cases. If that leaves out the one that `glance` has
  // in hand, it takes the last's place.
  void Tell(size_t most, v1::JobGlance& glance) const;

 private:
  struct Case {
    std::string id;
    std::string label;
    std::optional<v1::CaseStatus> end;
    std::string reason;
    uint32_t rounds = 0;
    // A search may correct its number of streams, and only the last counts.
    int streams = 0;
    std::vector<double> medians;
    // Of `medians`, once somebody has asked.
    mutable std::optional<Estimate> time;

    const std::optional<Estimate>& Time() const;
  };

  Case* Find(std::string_view id);
  const Case* Find(std::string_view id) const;
  void Add(const v1::Round& round);
  void End(const v1::JobFinished& end);
  v1::CaseGlance GlanceAt(const Case& one) const;

  std::vector<Case> cases_;
  // Places in cases_, in the order of their ids.
  std::vector<uint32_t> by_id_;
  bool begun_ = false;
};

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_JOB_TALLY_H_

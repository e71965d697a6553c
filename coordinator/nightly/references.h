// Gates a night, each case on each board against its own references, and moves
// those on. So a board that is down, or a noisy case, holds up only itself.
#ifndef BOARDBENCH_COORDINATOR_NIGHTLY_REFERENCES_H_
#define BOARDBENCH_COORDINATOR_NIGHTLY_REFERENCES_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/nightly/nights.h"
#include "reports/analysis/gate/matching.h"

namespace boardbench::nightly {

struct Judgement {
  // Against the last good nights.
  model::Changes changes;
  // The regressions that show only against the anchors.
  model::Changes creep;
  // The results, as "CASE on DEVICE", whose references have been deleted.
  std::vector<std::string> unreferenced;
  // Likewise, those that the night before had, and this one has not.
  std::vector<std::string> dropped;
  // As they are to be after this night.
  References references;

  bool has_results() const;
  Outcome outcome() const;
};

// Lets one reference of a case stand in for the other, if a person has deleted
// that. `stored` are the ids of the lab's runs.
void ReplaceDeleted(const std::set<std::string>& stored,
                    References& references);

// After ReplaceDeleted.
absl::StatusOr<Judgement> JudgeNight(const lab::Lab& lab,
                                     const gate::ObservedRun& night,
                                     References references,
                                     const std::set<std::string>& stored,
                                     const model::GateRules& rules);

// Makes each result that is ok both references of its case, and forgets a case
// that is unsupported. Returns how many it took.
size_t AcceptResults(const gate::ObservedRun& night, References& references);

}  // namespace boardbench::nightly

#endif  // BOARDBENCH_COORDINATOR_NIGHTLY_REFERENCES_H_

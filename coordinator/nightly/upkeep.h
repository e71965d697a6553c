// What a night does about the earlier ones of its label.
#ifndef BOARDBENCH_COORDINATOR_NIGHTLY_UPKEEP_H_
#define BOARDBENCH_COORDINATOR_NIGHTLY_UPKEEP_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/nightly/nights.h"

namespace boardbench::nightly {

absl::StatusOr<std::set<std::string>> StoredRunIds(const lab::Lab& lab);

// Ends and collects the jobs that were left on the boards, and fails a night
// that was killed. What cannot be done is mentioned, and tried the next time.
void SettleNights(const lab::Lab& lab, Nights& nights);

// Deletes the runs of all but the newest `keep`, unless they are still needed.
absl::Status PruneNights(const lab::Lab& lab, size_t keep, Nights& nights);

// Those that some label's gate needs.
absl::StatusOr<std::set<std::string>> AllReferenceRuns(const lab::Lab& lab);

}  // namespace boardbench::nightly

#endif  // BOARDBENCH_COORDINATOR_NIGHTLY_UPKEEP_H_

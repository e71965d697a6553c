// Which runs `prune` deletes.
#ifndef BOARDBENCH_COORDINATOR_STORE_RETENTION_H_
#define BOARDBENCH_COORDINATOR_STORE_RETENTION_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/base/clock.h"
#include "coordinator/store/run_index.h"

namespace boardbench::store {

// A run is kept if any of these speaks for it.
struct Retention {
  size_t newest = 0;
  // It started after this.
  absl::Time after = absl::InfiniteFuture();
  bool labelled = true;
  bool unfinished = true;
};

struct Pruning {
  std::vector<RunListing> doomed;
  size_t spared_labelled = 0;
  size_t spared_unfinished = 0;
};

// `runs` are as the store lists them; the newest are those that started last.
Pruning PlanPruning(const std::vector<RunListing>& runs,
                    const Retention& retention);

// A duration, or "90d", "4 weeks", "1y". A bare "6m" is refused: whoever means
// months must not get minutes.
std::optional<Seconds> ParseAge(const std::string& text);

}  // namespace boardbench::store

#endif  // BOARDBENCH_COORDINATOR_STORE_RETENTION_H_

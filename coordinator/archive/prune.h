// Deletes stored runs, by name or by rule.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_PRUNE_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_PRUNE_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::archive {

struct PruneOptions {
  std::vector<std::string> runs;
  std::string older_than;
  std::optional<unsigned> keep;
  bool labelled = false;
  bool unfinished = false;
  bool dry_run = false;
  // The ids of runs that a nightly gate needs.
  std::set<std::string> references;
};
console::CommandResult PruneRuns(const lab::Lab& lab,
                                 const PruneOptions& options);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_PRUNE_H_

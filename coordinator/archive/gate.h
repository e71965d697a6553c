// Compares two runs, with the gate's flags and exit codes.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_GATE_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_GATE_H_

#include <optional>
#include <string>
#include <vector>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"
#include "coordinator/store/store.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/gate/matching.h"

namespace boardbench::archive {

// What makes a comparison exit with kRegression.
struct GateFlags {
  std::string fail_above;
  // "memory", "energy".
  std::vector<std::string> also;
  bool strict = false;
  bool allow_undecided = false;
  unsigned allow_unreachable = 0;
};

absl::StatusOr<model::GateRules> ReadGateRules(const GateFlags& flags);
console::ExitCode ExitCodeOf(const model::Changes& changes);

// Runs after `later` are left out, so that the answer stays the same. Two files
// can be compared without the store, so its failure is only mentioned. `store`
// must outlive the result.
gate::PastRuns PastIn(const lab::Lab& lab, const v1::RunPlan& later,
                      std::optional<store::Store>& store);

struct CompareOptions {
  // With one alone, its paired variants are compared.
  std::string old_run;
  std::optional<std::string> new_run;
  GateFlags gate;
  bool json = false;
  bool no_history = false;
};
console::CommandResult ShowChanges(const lab::Lab& lab,
                                   const CompareOptions& options);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_GATE_H_

// Judges changes by the rules of the gate.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_CHANGES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_CHANGES_H_

#include <vector>

#include "reports/model/changes.h"

namespace boardbench::gate {

// Gives the list, whose shifts and figures are estimated, its verdicts and
// objections, and sums them up. With nothing to compare, the gate does not
// pass.
void JudgeChanges(model::Changes& changes);

// A board, a setting or a workload version that leaves the cause open.
std::vector<model::Difference> Confounders(const model::Change& change);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_CHANGES_H_

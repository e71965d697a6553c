// The change point in a history that is worth waking somebody for.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_REGRESSION_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_REGRESSION_H_

#include <cstddef>
#include <optional>

#include "reports/model/history.h"

namespace boardbench::gate {

struct Regression {
  // The fastest level since the change, over the level before it.
  double ratio = 1;
  // Index into CaseHistory::points: the second run that was slower.
  size_t confirmed_at = 0;
};

// The latest step up in time that two runs show, that is far beyond the noise
// between runs, and that has not been taken back.
std::optional<Regression> StandingRegression(const model::CaseHistory& history);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_REGRESSION_H_

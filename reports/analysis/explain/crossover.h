// Size sweeps, and the sizes at which the lead changes hands.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_CROSSOVER_H_
#define BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_CROSSOVER_H_

#include <cstddef>
#include <map>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::explain {

// By size, an index into Report::results that is comparable.
using Curve = std::map<double, size_t>;

// A size is a number in the parameters that changes the work. Probes form no
// sweeps.
std::vector<model::SizeSweep> FindSweeps(const model::Report& report);

// Such a sweep has a series for each file of one model, may start at 0, and has
// no crossovers.
bool IsOfLanguageModel(const model::Report& report,
                       const model::SizeSweep& sweep);

// One for each series of which the device measured two sizes or more.
std::vector<Curve> CurvesOf(const model::Report& report,
                            const model::SizeSweep& sweep, size_t device);

// The fastest at each size. A size is left out if a variant failed there that
// is the fastest at its nearest size below or above.
Curve BestOf(const model::Report& report, const std::vector<Curve>& curves,
             model::Timing timing = model::Timing::kSteady);

// On each device, an accelerator races the best that the host does at each
// size, and other variants race the first. Across devices, the one that is
// fastest at the largest size races each other, both at their best.
std::vector<model::Crossover> FindCrossovers(const model::Report& report);

}  // namespace boardbench::explain

#endif  // BOARDBENCH_REPORTS_ANALYSIS_EXPLAIN_CROSSOVER_H_

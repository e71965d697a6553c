// Finds what, apart from its time, tells one run of a case from another.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_

#include <optional>
#include <vector>

#include "reports/model/difference.h"
#include "reports/model/observation.h"

namespace boardbench {

// By kind. What only one of the two knows is no difference.
std::vector<Difference> FindDifferences(const Observation& before,
                                        const Observation& after);

// How much longer the reference kernel took, if the two can be compared.
std::optional<Estimate> ReferenceRatio(const Observation& before,
                                       const Observation& after);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_

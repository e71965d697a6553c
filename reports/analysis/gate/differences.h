// Finds what, apart from its time, tells one run of a case from another.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_

#include <optional>
#include <vector>

#include "reports/model/difference.h"
#include "reports/model/observation.h"

namespace boardbench::gate {

// The name of a difference: another file under a language model's name.
inline constexpr char kModelFile[] = "model file";

// By kind. What only one of the two knows is no difference.
std::vector<model::Difference> FindDifferences(const model::Observation& before,
                                               const model::Observation& after);

// How much longer the reference kernel took, if the two can be compared.
std::optional<stats::Estimate> ReferenceRatio(const model::Observation& before,
                                              const model::Observation& after);

// Another machine may have had the device's name, as `local` does.
bool IsOtherBoard(const model::Observation& a, const model::Observation& b);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_

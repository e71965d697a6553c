// How far two models gave the same answers to the same inputs.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_AGREEMENT_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_AGREEMENT_H_

#include <optional>

#include "reports/model/report.h"

namespace boardbench::compare {

// Over the first inputs, as far as both kept their answers. Absent if they kept
// none of one kind.
std::optional<model::Agreement> AgreementWith(
    const model::Measurement& reference, const model::Measurement& other);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_AGREEMENT_H_

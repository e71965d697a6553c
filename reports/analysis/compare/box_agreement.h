// COCO's mean average precision of one detector, with the boxes that another is
// sure of as labels.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_BOX_AGREEMENT_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_BOX_AGREEMENT_H_

#include <cstdint>
#include <optional>
#include <span>

#include "reports/model/task.h"

namespace boardbench::compare {

// Each is as RoundReport.boxes. Absent if the reference is sure of no box.
std::optional<model::Agreement> AgreementOfBoxes(
    std::span<const int32_t> reference, std::span<const int32_t> other);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_BOX_AGREEMENT_H_

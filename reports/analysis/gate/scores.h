// Judges a model's accuracy, mAP, mean IoU or agreement, on the same inputs.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_SCORES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_SCORES_H_

#include "reports/analysis/gate/figures.h"

namespace boardbench::gate {

void JudgeScore(const Measured& before, const Measured& after,
                const Standard& standard, model::FigureChange& figure);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_SCORES_H_

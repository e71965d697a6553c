// Tells the rows of a gap that lost more than the rest from those that are only
// large.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_LAYERS_STANDOUTS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_LAYERS_STANDOUTS_H_

#include <vector>

#include "reports/model/layers.h"

namespace boardbench::layers {

// A layer's time moves by this much from one process to the next.
inline constexpr double kLayerLuck = 1.3;
// What is named must make this much of the gap, and of the slower time.
inline constexpr double kShareOfGap = 0.15;
inline constexpr double kShareOfTime = 0.04;

// Marks those rows too, which must be in order of their gaps.
std::vector<model::Standouts> FindStandouts(std::vector<model::GapRow>& rows,
                                            Seconds slower, Seconds faster);

}  // namespace boardbench::layers

#endif  // BOARDBENCH_REPORTS_ANALYSIS_LAYERS_STANDOUTS_H_

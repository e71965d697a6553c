// Which layers make one result of a model slower than another.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_LAYERS_GAP_H_
#define BOARDBENCH_REPORTS_ANALYSIS_LAYERS_GAP_H_

#include <optional>
#include <vector>

#include "reports/model/layers.h"
#include "reports/model/report.h"

namespace boardbench::layers {

// Absent unless both have layers, and the first took longer.
std::optional<model::LayerGap> GapBetween(const model::Layers& slower,
                                          const model::Layers& faster);

// With all its rows, which a finding does not keep.
model::LayerGap WholeGap(const model::Report& report,
                         const model::ModelGap& found);

// For results that are surely slower than the first of their ranking, or than
// their variant, and for new files in which a layer stands out. The report must
// have its tasks.
std::vector<model::ModelGap> FindModelGaps(const model::Report& report);

}  // namespace boardbench::layers

#endif  // BOARDBENCH_REPORTS_ANALYSIS_LAYERS_GAP_H_

// Finds the layers of two results that do the same part of a network.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_LAYERS_PAIRING_H_
#define BOARDBENCH_REPORTS_ANALYSIS_LAYERS_PAIRING_H_

#include <vector>

#include "reports/model/layers.h"

namespace boardbench::layers {

// Either may be empty, but not both.
struct LayerGroup {
  std::vector<const model::Layer*> ours;
  std::vector<const model::Layer*> theirs;
};

// Each layer is in one group. What one side fused is one group on the other.
std::vector<LayerGroup> PairLayers(const model::Layers& ours,
                                   const model::Layers& theirs);

}  // namespace boardbench::layers

#endif  // BOARDBENCH_REPORTS_ANALYSIS_LAYERS_PAIRING_H_

// One result's layers: their shares of its time, and what limits each.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_LAYERS_BREAKDOWN_H_
#define BOARDBENCH_REPORTS_ANALYSIS_LAYERS_BREAKDOWN_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/model/layers.h"
#include "reports/model/report.h"

namespace boardbench::layers {

// A convolution or a matrix product.
bool IsProduct(const v1::Layer& layer);

// Empty for a file in fp16, which most often only stores its weights so.
std::string AskedPrecision(const v1::Case& spec);

// `stored` is a serialised v1::Profile, or empty.
model::Layers BreakDown(const std::string& stored, Seconds median,
                        const std::string& precision);
// Empty for a result without a profile.
model::Layers LayersOf(const model::Report& report, size_t result);

// Places in `layers.list`, the costliest first.
std::vector<size_t> Costliest(const model::Layers& layers, size_t most);

// Those that take a share worth telling, the largest first.
std::vector<model::Culprit> CulpritsOf(const model::Layers& layers);

// Of a result on an accelerator: the time that no layer spent on real work.
Seconds AcceleratorOverhead(const model::Layers& layers);

}  // namespace boardbench::layers

#endif  // BOARDBENCH_REPORTS_ANALYSIS_LAYERS_BREAKDOWN_H_

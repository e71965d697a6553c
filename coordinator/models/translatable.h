// Which LiteRT models an ONNX twin can be made of.
#ifndef BOARDBENCH_COORDINATOR_MODELS_TRANSLATABLE_H_
#define BOARDBENCH_COORDINATOR_MODELS_TRANSLATABLE_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/inputs/networks/litert_graph.h"

namespace boardbench::models {

// Numbers from LiteRT's schema.
enum LiteRtOperator {
  kAdd = 0,
  kAveragePool = 1,
  kConcatenation = 2,
  kConv = 3,
  kDepthwiseConv = 4,
  kDequantize = 6,
  kLogistic = 14,
  kMul = 18,
  kRelu = 19,
  kRelu6 = 21,
  kReshape = 22,
  kSoftmax = 25,
  kPad = 34,
  kTransposeConv = 67,
  kQuantize = 114,
};

// How a convolution or a pool moves over its image: down, then across.
struct WindowSteps {
  std::vector<int64_t> strides;
  std::vector<int64_t> dilations = {1, 1};
  // Only a pool's; a convolution has its filter's.
  std::vector<int64_t> pool_size = {1, 1};
};

WindowSteps WindowStepsOf(const networks::GraphOperator& step);

// A twin has no use for such an operator, since all its shapes are fixed.
bool WorksOutAShape(const networks::LiteRtGraph& graph,
                    const networks::GraphOperator& step);

// Unimplemented, with the reason, unless the graph takes one image to some
// output, and every operator is one of those above and has the inputs, ranks,
// window and quantisation that its translation reads.
absl::Status CheckTranslatable(const networks::LiteRtGraph& graph);

}  // namespace boardbench::models

#endif  // BOARDBENCH_COORDINATOR_MODELS_TRANSLATABLE_H_

#include "coordinator/models/onnx_twin.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "coordinator/inputs/networks/litert_graph.h"
#include "coordinator/models/onnx_writer.h"
#include "coordinator/models/translatable.h"

namespace boardbench::models {
namespace {

using Ints = OnnxWriter::Ints;
using Order = std::array<size_t, 4>;

enum Activation { kFusedRelu = 1, kFusedRelu6 = 3 };

int NamedActivation(const networks::GraphOperator& step) {
  switch (step.code) {
    case kRelu:
      return kFusedRelu;
    case kRelu6:
      return kFusedRelu6;
    case kConv:
    case kTransposeConv:
      return step.ByteOption(3);
    case kDepthwiseConv:
      return step.ByteOption(4);
    default:
      return step.ByteOption(0);
  }
}

constexpr Order kChannelsFirst = {0, 3, 1, 2};

Ints Permuted(const Ints& shape, const Order& order) {
  return {shape.at(order[0]), shape.at(order[1]), shape.at(order[2]),
          shape.at(order[3])};
}

std::vector<float> Permuted(const std::vector<float>& values, const Ints& shape,
                            const Order& order) {
  const Ints sizes = Permuted(shape, order);
  const Ints steps = Permuted(
      {shape[1] * shape[2] * shape[3], shape[2] * shape[3], shape[3], 1},
      order);
  std::vector<float> moved(values.size());
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    int64_t from = 0;
    int64_t rest = i;
    for (int axis = 3; axis >= 0; rest /= sizes[axis--])
      from += rest % sizes[axis] * steps[axis];
    moved[i] = values[from];
  }
  return moved;
}

// What a window needs around the NHWC shape `wide` to give `narrow`. As in
// LiteRT, an odd pixel goes at the end.
OnnxWriter::Attributes Window(const networks::GraphOperator& step,
                              const Ints& wide, const Ints& narrow,
                              const Ints& kernel) {
  const WindowSteps steps = WindowStepsOf(step);
  Ints pads(4);
  for (size_t axis = 0; axis < 2; ++axis) {
    const int64_t reach = (narrow.at(axis + 1) - 1) * steps.strides[axis] +
                          (kernel[axis] - 1) * steps.dilations[axis] + 1;
    const int64_t total = std::max<int64_t>(reach - wide.at(axis + 1), 0);
    pads[axis] = total / 2;
    pads[axis + 2] = total - total / 2;
  }
  return {{"kernel_shape", kernel}, {"strides", steps.strides}, {"pads", pads}};
}

// In the twin, every tensor of four dimensions has its channels first.
class Translation {
 public:
  explicit Translation(networks::LiteRtGraph graph)
      : graph_(std::move(graph)) {}

  std::string Run() {
    AddInput(graph_.inputs.at(0));
    for (const networks::GraphOperator& step : graph_.operators) {
      if (WorksOutAShape(graph_, step)) continue;
      const std::string value = Translate(step);
      names_[step.outputs.at(0)] = value;
    }
    for (const int64_t output : graph_.outputs)
      onnx_.Output(ChannelsLast(output), Tensor(output).shape);
    return onnx_.Model();
  }

 private:
  const networks::GraphTensor& Tensor(int64_t index) const {
    return graph_.tensors.at(index);
  }

  std::string Number(float value) { return onnx_.Constant({value}, {}); }

  void AddInput(int64_t index) {
    const networks::GraphTensor& image = Tensor(index);
    std::string& name = names_[index];
    name = onnx_.Input("image", Permuted(image.shape, kChannelsFirst));
    if (image.scales.empty()) return;
    name = onnx_.Node("Mul",
                      {name, onnx_.Constant({image.Highest() - image.Lowest()},
                                            {1, 1, 1, 1})});
    name = onnx_.Node("Add",
                      {name, onnx_.Constant({image.Lowest()}, {1, 1, 1, 1})});
  }

  std::string Weights(int64_t index, const Order& order) {
    Ints shape = Tensor(index).shape;
    shape.insert(shape.begin(), 4 - shape.size(), 1);
    return onnx_.Constant(Permuted(Tensor(index).Values(), shape, order),
                          Permuted(shape, order));
  }

  std::vector<std::string> Operands(const networks::GraphOperator& step) {
    std::vector<std::string> operands;
    operands.reserve(step.inputs.size());
    for (const int64_t input : step.inputs)
      operands.push_back(names_.contains(input)
                             ? names_[input]
                             : Weights(input, kChannelsFirst));
    return operands;
  }

  std::string ChannelsLast(int64_t index) {
    if (Tensor(index).shape.size() != 4) return names_.at(index);
    return onnx_.Node("Transpose", {names_.at(index)},
                      {{"perm", Ints{0, 2, 3, 1}}});
  }

  std::string ChannelsFirst(const std::string& value, int64_t index) {
    if (Tensor(index).shape.size() != 4) return value;
    return onnx_.Node("Transpose", {value}, {{"perm", Ints{0, 3, 1, 2}}});
  }

  // Old converters leave the activation unnamed, and only the output's range
  // tells it. New ones name it, and may widen the range for a concatenation.
  std::string Activated(const std::string& value,
                        const networks::GraphOperator& step) {
    constexpr float kSlack = 0.1F;
    const networks::GraphTensor& output = Tensor(step.outputs.at(0));
    const int named = NamedActivation(step);
    if (named == kFusedRelu6)
      return onnx_.Node("Clip", {value, Number(0), Number(6)});
    if (named == kFusedRelu) return onnx_.Node("Relu", {value});
    if (output.Lowest() != 0) return value;
    if (output.Highest() > 6 + kSlack) return onnx_.Node("Relu", {value});
    return onnx_.Node("Clip", {value, Number(0), Number(output.Highest())});
  }

  std::vector<std::string> WithBias(std::vector<std::string> inputs,
                                    const networks::GraphOperator& step,
                                    size_t place) {
    if (place < step.inputs.size() && step.inputs[place] >= 0) {
      const networks::GraphTensor& bias = Tensor(step.inputs[place]);
      inputs.push_back(onnx_.Constant(bias.Values(), bias.shape));
    }
    return inputs;
  }

  std::string Convolution(const networks::GraphOperator& step) {
    const bool depthwise = step.code == kDepthwiseConv;
    const Ints& input = Tensor(step.inputs[0]).shape;
    const Ints& filter = Tensor(step.inputs[1]).shape;
    auto window = Window(step, input, Tensor(step.outputs.at(0)).shape,
                         {filter[1], filter[2]});
    window["dilations"] = WindowStepsOf(step).dilations;
    window["group"] = depthwise ? input[3] : 1;
    const std::string weights =
        Weights(step.inputs[1], depthwise ? Order{3, 0, 1, 2} : kChannelsFirst);
    return onnx_.Node("Conv",
                      WithBias({names_.at(step.inputs[0]), weights}, step, 2),
                      window);
  }

  // Its inputs are a shape, the weights, the image and perhaps a bias.
  std::string TransposedConvolution(const networks::GraphOperator& step) {
    const Ints& filter = Tensor(step.inputs[1]).shape;
    const std::string weights = Weights(step.inputs[1], {3, 0, 1, 2});
    return onnx_.Node(
        "ConvTranspose",
        WithBias({names_.at(step.inputs[2]), weights}, step, 3),
        Window(step, Tensor(step.outputs.at(0)).shape,
               Tensor(step.inputs[2]).shape, {filter[1], filter[2]}));
  }

  std::string AveragePool(const networks::GraphOperator& step) {
    return onnx_.Node("AveragePool", Operands(step),
                      Window(step, Tensor(step.inputs[0]).shape,
                             Tensor(step.outputs.at(0)).shape,
                             WindowStepsOf(step).pool_size));
  }

  std::string Pad(const networks::GraphOperator& step) {
    const std::vector<float> pairs = Tensor(step.inputs[1]).Values();
    Ints pads;
    for (const size_t end : {0, 1}) {
      for (const size_t axis : kChannelsFirst)
        pads.push_back(static_cast<int64_t>(pairs.at(2 * axis + end)));
    }
    return onnx_.Node("Pad", {names_.at(step.inputs[0]), onnx_.Constant(pads)});
  }

  std::string Concatenation(const networks::GraphOperator& step) {
    const int64_t axis =
        std::ranges::find(kChannelsFirst,
                          static_cast<unsigned>(step.IntOption(0, 0)) % 4) -
        kChannelsFirst.begin();
    return onnx_.Node("Concat", Operands(step), {{"axis", axis}});
  }

  std::string Translate(const networks::GraphOperator& step) {
    const int64_t first = step.inputs.at(0);
    const Ints& shape = Tensor(step.outputs.at(0)).shape;
    switch (step.code) {
      case kRelu:
      case kRelu6:
        return Activated(names_.at(first), step);
      case kAdd:
        return Activated(onnx_.Node("Add", Operands(step)), step);
      case kMul:
        return Activated(onnx_.Node("Mul", Operands(step)), step);
      case kConv:
      case kDepthwiseConv:
        return Activated(Convolution(step), step);
      case kTransposeConv:
        return Activated(TransposedConvolution(step), step);
      case kAveragePool:
        return AveragePool(step);
      case kPad:
        return Pad(step);
      case kConcatenation:
        return Concatenation(step);
      case kLogistic:
        return onnx_.Node("Sigmoid", Operands(step));
      case kReshape:
        return ChannelsFirst(
            onnx_.Node("Reshape", {ChannelsLast(first), onnx_.Constant(shape)}),
            step.outputs.at(0));
      case kSoftmax:
        return ChannelsFirst(onnx_.Node("Softmax", {ChannelsLast(first)},
                                        {{"axis", std::ssize(shape) - 1}}),
                             step.outputs.at(0));
      default:
        // It quantises or dequantises.
        return names_.at(first);
    }
  }

  networks::LiteRtGraph graph_;
  OnnxWriter onnx_;
  // The twin's value for each tensor that is no constant.
  std::map<int64_t, std::string> names_;
};

}  // namespace

absl::StatusOr<std::string> OnnxTwin(std::string_view model) {
  ASSIGN_OR_RETURN(networks::LiteRtGraph graph,
                   networks::LiteRtGraph::Read(model));
  RETURN_IF_ERROR(CheckTranslatable(graph));
  return Translation(std::move(graph)).Run();
}

}  // namespace boardbench::models

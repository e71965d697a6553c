#include "coordinator/models/translatable.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>

#include "absl/strings/str_cat.h"

namespace boardbench::models {
namespace {

using Type = networks::GraphTensor::Type;

bool IsSound(const networks::GraphTensor& tensor) {
  constexpr int64_t kMostValues = int64_t{1} << 26;
  int64_t values = 1;
  for (const int64_t size : tensor.shape) {
    values *= size;
    if (size < 1 || values > kMostValues) return false;
  }
  const bool narrow = tensor.type == Type::kInt8 || tensor.type == Type::kUint8;
  const bool wide =
      tensor.type == Type::kInt32 || tensor.type == Type::kFloat32;
  return (narrow || wide) && tensor.shape.size() <= 4 &&
         (tensor.data.empty() ||
          std::ssize(tensor.data) == values * (wide ? 4 : 1)) &&
         tensor.scales.size() == tensor.zero_points.size() &&
         tensor.channel_axis >= 0 && tensor.channel_axis < 4 &&
         std::ranges::all_of(tensor.zero_points, [](int64_t zero) {
           return zero >= -128 && zero <= 255;
         });
}

bool HasSoundWindow(const networks::GraphOperator& step) {
  const WindowSteps window = WindowStepsOf(step);
  return std::ranges::min(window.strides) > 0 &&
         std::ranges::min(window.dilations) > 0 &&
         std::ranges::min(window.pool_size) > 0;
}

class Checker {
 public:
  explicit Checker(const networks::LiteRtGraph& graph) : graph_(graph) {}

  absl::Status Run() {
    if (graph_.inputs.size() != 1 || Rank(graph_.inputs[0]) != 4)
      return absl::UnimplementedError("the model does not take one image");
    if (graph_.outputs.empty())
      return absl::UnimplementedError("the model has no output");
    computed_.insert(graph_.inputs[0]);
    for (const networks::GraphOperator& step : graph_.operators) {
      if (WorksOutAShape(graph_, step)) continue;
      if (step.outputs.size() != 1 || Rank(step.outputs[0]) < 1 ||
          !Fits(step)) {
        return absl::UnimplementedError(
            absl::StrCat("the model's use of LiteRT's operator ", step.code,
                         " cannot be translated"));
      }
      computed_.insert(step.outputs[0]);
    }
    if (std::ranges::all_of(graph_.outputs, [&](int64_t index) {
          return computed_.contains(index);
        }))
      return absl::OkStatus();
    return absl::UnimplementedError("an output of the model is no real number");
  }

 private:
  // -1 for a tensor that is absent or unsound.
  int64_t Rank(int64_t index) const {
    const bool sound = index >= 0 && index < std::ssize(graph_.tensors) &&
                       IsSound(graph_.tensors[index]);
    return sound ? std::ssize(graph_.tensors[index].shape) : -1;
  }

  bool IsImage(int64_t index) const {
    return computed_.contains(index) && Rank(index) == 4;
  }

  bool IsConstant(int64_t index) const {
    return Rank(index) >= 0 && !graph_.tensors[index].data.empty();
  }

  bool IsFilter(int64_t index) const {
    return IsConstant(index) && Rank(index) == 4;
  }

  bool Fits(const networks::GraphOperator& step) const {
    const auto input = [&](size_t place) {
      return place < step.inputs.size() ? step.inputs[place] : -1;
    };
    const auto is_bias = [&](size_t place) {
      return input(place) < 0 || IsConstant(input(place));
    };
    const auto is_operand = [&](int64_t index) {
      return IsImage(index) || IsConstant(index);
    };
    const bool quantised = !graph_.tensors[step.outputs[0]].scales.empty();
    const bool gives_image = quantised && Rank(step.outputs[0]) == 4;
    switch (step.code) {
      case kQuantize:
      case kDequantize:
      case kLogistic:
        return computed_.contains(input(0)) && step.inputs.size() == 1;
      case kReshape:
      case kSoftmax:
      case kRelu:
      case kRelu6:
        return computed_.contains(input(0));
      case kAdd:
      case kMul:
      case kConcatenation:
        return gives_image && step.inputs.size() >= 2 &&
               std::ranges::all_of(step.inputs, is_operand);
      case kConv:
      case kDepthwiseConv:
        return gives_image && IsImage(input(0)) && IsFilter(input(1)) &&
               is_bias(2) && HasSoundWindow(step);
      case kTransposeConv:
        return gives_image && IsFilter(input(1)) && IsImage(input(2)) &&
               is_bias(3) && HasSoundWindow(step);
      case kAveragePool:
        return gives_image && IsImage(input(0)) && step.inputs.size() == 1 &&
               HasSoundWindow(step);
      case kPad:
        return IsImage(input(0)) && IsConstant(input(1)) &&
               IsPadding(graph_.tensors[input(1)]);
      default:
        return false;
    }
  }

  static bool IsPadding(const networks::GraphTensor& pairs) {
    return pairs.type == Type::kInt32 && pairs.scales.empty() &&
           pairs.data.size() == 8 * sizeof(int32_t);
  }

  const networks::LiteRtGraph& graph_;
  std::set<int64_t> computed_;
};

}  // namespace

WindowSteps WindowStepsOf(const networks::GraphOperator& step) {
  // Each option for the width comes just before that for the height.
  enum Option {
    kStrideX = 1,
    kPoolWidth = 3,
    kConvDilationX = 4,
    kDepthwiseDilationX = 5
  };
  const auto pair = [&](Option across, int absent) {
    return std::vector<int64_t>{step.IntOption(across + 1, absent),
                                step.IntOption(across, absent)};
  };
  WindowSteps window{.strides = pair(kStrideX, 0)};
  if (step.code == kConv) window.dilations = pair(kConvDilationX, 1);
  if (step.code == kDepthwiseConv)
    window.dilations = pair(kDepthwiseDilationX, 1);
  if (step.code == kAveragePool) window.pool_size = pair(kPoolWidth, 0);
  return window;
}

bool WorksOutAShape(const networks::LiteRtGraph& graph,
                    const networks::GraphOperator& step) {
  const int64_t output = step.outputs.empty() ? -1 : step.outputs[0];
  return output >= 0 && output < std::ssize(graph.tensors) &&
         graph.tensors[output].type == Type::kInt32;
}

absl::Status CheckTranslatable(const networks::LiteRtGraph& graph) {
  return Checker(graph).Run();
}

}  // namespace boardbench::models

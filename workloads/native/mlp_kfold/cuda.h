// The arguments of mlp_kfold's CUDA kernels, and the plan of a step, which the
// host and the kernels both follow.
//
// A step is a sequence of stages, and a stage is a number of independent units,
// each for one block. Either every stage is a launch, or one block goes through
// all the units of many steps, with a barrier after each stage.
#ifndef BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_CUDA_H_
#define BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_CUDA_H_

#include "workloads/backends/cuda/arguments.h"

namespace boardbench::cuda {

inline constexpr unsigned kNetworkLayers = 4;

struct Stage {
  enum Kind {
    // Copies the batch's rows and targets into the workspace.
    kGather,
    kForward,
    // Sets the output's slopes; in testing, keeps the predictions.
    kScore,
    kGradient,
    // Sets the slopes of the layer before.
    kBackward,
    kUpdate
  };
  static constexpr unsigned kInTesting = kNetworkLayers + 2;
  static constexpr unsigned kInTraining = kInTesting + 2 * kNetworkLayers;

  static constexpr Stage Numbered(unsigned index) {
    if (index == 0) return {kGather, 0};
    if (index <= kNetworkLayers) return {kForward, index - 1};
    if (index < kInTesting) return {kScore, 0};
    if (index + 1 == kInTraining) return {kUpdate, 0};
    const unsigned back = index - kInTesting;
    return {back % 2 == 0 ? kGradient : kBackward,
            kNetworkLayers - 1 - back / 2};
  }

  Kind kind;
  unsigned layer;
};

struct Batch {
  // The rows that the fold holds out.
  uint64_t held_begin;
  uint64_t held_end;
  // Among the rows that are trained on, or tested.
  uint64_t first;
  // 0 if this fold has finished; others may have a row more.
  unsigned size;
  bool testing;
  bool first_step;
  bool last_step;

  constexpr uint64_t Row(uint64_t index) const {
    const uint64_t i = first + index;
    if (testing) return held_begin + i;
    return i < held_begin ? i : i + (held_end - held_begin);
  }
};

struct Network {
  // Values in a unit of the stages that are not products.
  static constexpr unsigned kPerThread = 4;
  static constexpr unsigned kPerUnit = kPerThread * kBlockThreads;

  uint64_t rows;
  uint64_t epochs;
  unsigned features;
  unsigned width;
  unsigned folds;
  unsigned batch;
  // A large batch's gradient is summed in slices, side by side.
  unsigned slices;

  constexpr unsigned Inputs(unsigned layer) const {
    return layer == 0 ? features : width;
  }
  constexpr unsigned Outputs(unsigned layer) const {
    return layer + 1 == kNetworkLayers ? 1 : width;
  }
  constexpr uint64_t Offset(unsigned layer) const {
    if (layer == 0) return 0;
    return (features + 1 + (layer - 1) * (width + uint64_t{1})) * width;
  }
  constexpr uint64_t weights() const {
    return Offset(kNetworkLayers - 1) + width + 1;
  }

  constexpr uint64_t HeldBegin(unsigned fold) const {
    return rows * fold / folds;
  }
  constexpr uint64_t RowsOf(unsigned fold, bool testing) const {
    const uint64_t held = HeldBegin(fold + 1) - HeldBegin(fold);
    return testing ? held : rows - held;
  }
  constexpr uint64_t Steps(unsigned fold, bool testing) const {
    return DivideUp(RowsOf(fold, testing), batch) * (testing ? 1 : epochs);
  }
  constexpr Batch BatchOf(unsigned fold, bool testing, uint64_t step) const {
    const uint64_t own = RowsOf(fold, testing);
    const uint64_t steps = Steps(fold, testing);
    const uint64_t first = step % DivideUp(own, batch) * batch;
    const unsigned size = step < steps ? Least(batch, own - first) : 0;
    return {HeldBegin(fold), HeldBegin(fold + 1), first, size, testing,
            step == 0,       step + 1 == steps};
  }

  // Where things lie in a fold's workspace. Each layer's inputs are row after
  // row, and after the last layer's come its outputs.
  constexpr uint64_t InputsAt(unsigned layer) const {
    return layer == 0 ? 0 : (features + (layer - 1) * uint64_t{width}) * batch;
  }
  constexpr uint64_t TargetsAt() const {
    return InputsAt(kNetworkLayers) + batch;
  }
  constexpr uint64_t LossAt() const { return TargetsAt() + batch; }
  // Of the loss, by a layer's outputs. Two buffers take turns.
  constexpr uint64_t SlopesAt(unsigned layer) const {
    return LossAt() + 1 + layer % 2 * uint64_t{width} * batch;
  }
  constexpr uint64_t GradientAt(unsigned slice) const {
    return SlopesAt(1) + uint64_t{width} * batch + slice * weights();
  }
  constexpr uint64_t WorkspaceFloats() const { return GradientAt(slices); }

  static constexpr bool IsFlat(unsigned product_rows) {
    return product_rows <= 2 * FlatTile::kRows;
  }
  static constexpr uint64_t TilesOf(unsigned product_rows, unsigned columns) {
    return IsFlat(product_rows) ? FlatTile::Count(product_rows, columns)
                                : SmallTile::Count(product_rows, columns);
  }
  // A short batch is tiled as a full one, so this holds for every fold.
  constexpr uint64_t Units(Stage stage) const {
    switch (stage.kind) {
      case Stage::kGather:
        return DivideUp((features + uint64_t{1}) * batch, kPerUnit);
      case Stage::kForward:
        return TilesOf(batch, Outputs(stage.layer));
      case Stage::kGradient:
        return slices * TilesOf(Inputs(stage.layer), Outputs(stage.layer));
      case Stage::kBackward:
        return TilesOf(batch, Inputs(stage.layer));
      case Stage::kUpdate:
        return DivideUp(weights(), kPerUnit);
      default:
        return 1;
    }
  }
};

// The grid's second dimension counts folds from `first_fold`, and workspaces
// from 0.
struct Training {
  Network network;
  DeviceFloats x;
  DeviceFloats y;
  DeviceFloats workspaces;
  // The first fold's blocks of the output, and how far on the next fold's are.
  DeviceFloats weights;
  DeviceFloats first_gradient;
  DeviceFloats weights_before;
  DeviceFloats last_gradient;
  DeviceFloats square;
  uint64_t fold_stride;
  DeviceFloats predictions;
  DeviceFloats errors;
  unsigned first_fold;
  float learning_rate;
  float decay;
  float epsilon;
};

struct StartFolds {
  static constexpr char kName[] = "StartFoldsKernel";
  Training training;
  DeviceFloats first_weights;
};

// A block for each unit.
struct OneStage {
  static constexpr char kName[] = "OneStageKernel";
  Training training;
  uint64_t step;
  uint64_t first_unit;
  unsigned stage;
  unsigned testing;
};

// A block for each fold.
struct FusedSteps {
  static constexpr char kName[] = "FusedStepsKernel";
  Training training;
  uint64_t first_step;
  unsigned steps;
  unsigned testing;
};

// A block for each fold.
struct FoldErrors {
  static constexpr char kName[] = "FoldErrorsKernel";
  Training training;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_NATIVE_MLP_KFOLD_CUDA_H_

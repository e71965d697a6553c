#include "workloads/backends/cuda/product.cuh"
#include "workloads/native/mlp_kfold/cuda.h"

namespace boardbench::cuda {

using AlongInner = Operand<Adjacent::kInner>;
using AlongOuter = Operand<Adjacent::kOuter>;

DEVICE unsigned OwnFold(const Training& training) {
  return training.first_fold + blockIdx.y;
}

DEVICE float* OwnBlock(const Training& training, DeviceFloats of_first_fold) {
  return Resolve(of_first_fold) + OwnFold(training) * training.fold_stride;
}

// One step of this block's fold. Every thread makes the same calls.
class FoldStep {
 public:
  DEVICE FoldStep(const Training& training, bool testing, uint64_t step)
      : training_(training),
        network_(training.network),
        batch_(network_.BatchOf(OwnFold(training), testing, step)),
        workspace_(Resolve(training.workspaces) +
                   blockIdx.y * network_.WorkspaceFloats()),
        weights_(OwnBlock(training, training.weights)) {}

  DEVICE bool fold_has_finished() const { return batch_.size == 0; }

  DEVICE void Run(Stage stage, uint64_t unit) const {
    switch (stage.kind) {
      case Stage::kGather:
        return Gather(unit);
      case Stage::kForward:
        return Forward(stage.layer, unit);
      case Stage::kScore:
        return batch_.testing ? KeepPredictions() : Loss();
      case Stage::kGradient:
        return Gradient(stage.layer, unit);
      case Stage::kBackward:
        return Backward(stage.layer, unit);
      case Stage::kUpdate:
        return Update(unit);
    }
  }

 private:
  DEVICE float* Inputs(unsigned layer) const {
    return workspace_ + network_.InputsAt(layer);
  }
  DEVICE float* Slopes(unsigned layer) const {
    return workspace_ + network_.SlopesAt(layer);
  }
  DEVICE float* Targets() const { return workspace_ + network_.TargetsAt(); }

  DEVICE static uint64_t Item(uint64_t unit, unsigned k) {
    return unit * Network::kPerUnit + k * kBlockThreads + threadIdx.x;
  }

  // `full_rows` is what the left's extent would be in a full batch.
  template <typename Left, typename Right, typename Store>
  DEVICE static void Multiply(unsigned full_rows, Left left, Right right,
                              unsigned depth, unsigned tile, Store store) {
    if (Network::IsFlat(full_rows)) {
      if (tile >= FlatTile::Count(left.extent, right.extent)) return;
      MultiplyTile<FlatTile>(left, right, depth, tile, store);
    } else {
      if (tile >= SmallTile::Count(left.extent, right.extent)) return;
      MultiplyTile<SmallTile>(left, right, depth, tile, store);
    }
  }

  DEVICE void Gather(uint64_t unit) const {
    const unsigned features = network_.features;
    for (unsigned k = 0; k < Network::kPerThread; ++k) {
      const uint64_t i = Item(unit, k) / (features + 1);
      const unsigned j = Item(unit, k) % (features + 1);
      if (i >= batch_.size) break;
      const uint64_t row = batch_.Row(i);
      if (j < features) {
        Inputs(0)[i * features + j] = Resolve(training_.x)[row * features + j];
      } else {
        Targets()[i] = Resolve(training_.y)[row];
      }
    }
  }

  DEVICE void Forward(unsigned layer, unsigned tile) const {
    const unsigned inputs = network_.Inputs(layer);
    const unsigned outputs = network_.Outputs(layer);
    const float* weights = weights_ + network_.Offset(layer);
    const float* biases = weights + uint64_t{inputs} * outputs;
    const bool has_relu = layer + 1 < kNetworkLayers;
    float* next = Inputs(layer + 1);
    Multiply(network_.batch, AlongInner{Inputs(layer), inputs, batch_.size},
             AlongOuter{weights, outputs, outputs}, inputs, tile,
             [&](uint64_t row, unsigned j, float sum) {
               const float value = sum + biases[j];
               next[row * outputs + j] = has_relu && value < 0 ? 0 : value;
             });
  }

  DEVICE void KeepPredictions() const {
    for (unsigned i = threadIdx.x; i < batch_.size; i += blockDim.x) {
      Resolve(training_.predictions)[batch_.Row(i)] = Inputs(kNetworkLayers)[i];
    }
  }

  DEVICE void Loss() const {
    const auto size = static_cast<float>(batch_.size);
    const float squares = BlockSum(batch_.size, [&](uint64_t i) {
      const float error = Inputs(kNetworkLayers)[i] - Targets()[i];
      Slopes(kNetworkLayers - 1)[i] = 2 * error / size;
      return error * error;
    });
    if (threadIdx.x == 0) workspace_[network_.LossAt()] = squares / size;
  }

  DEVICE void Gradient(unsigned layer, unsigned unit) const {
    const unsigned inputs = network_.Inputs(layer);
    const unsigned outputs = network_.Outputs(layer);
    const unsigned slice = unit % network_.slices;
    const unsigned tile = unit / network_.slices;
    const unsigned each = (batch_.size - 1) / network_.slices + 1;
    const uint64_t first = Least(slice * each, batch_.size);
    const unsigned depth = Least(each, batch_.size - first);
    const float* slopes = Slopes(layer) + first * outputs;
    float* gradient =
        workspace_ + network_.GradientAt(slice) + network_.Offset(layer);
    Multiply(inputs, AlongOuter{Inputs(layer) + first * inputs, inputs, inputs},
             AlongOuter{slopes, outputs, outputs}, depth, tile,
             [&](uint64_t i, unsigned j, float sum) {
               gradient[i * outputs + j] = sum;
             });
    // There are more threads than columns in a tile, so the first few tiles
    // cover the biases.
    const uint64_t j = uint64_t{tile} * kBlockThreads + threadIdx.x;
    if (j >= outputs) return;
    float sum = 0;
    for (uint64_t row = 0; row < depth; ++row) sum += slopes[row * outputs + j];
    gradient[uint64_t{inputs} * outputs + j] = sum;
  }

  DEVICE void Backward(unsigned layer, unsigned tile) const {
    const unsigned inputs = network_.Inputs(layer);
    const unsigned outputs = network_.Outputs(layer);
    const float* activations = Inputs(layer);
    float* earlier = Slopes(layer - 1);
    Multiply(network_.batch, AlongInner{Slopes(layer), outputs, batch_.size},
             AlongInner{weights_ + network_.Offset(layer), outputs, inputs},
             outputs, tile, [&](uint64_t row, unsigned i, float sum) {
               const uint64_t at = row * inputs + i;
               earlier[at] = activations[at] > 0 ? sum : 0;
             });
  }

  // All the loads come before the first store, so that they overlap.
  DEVICE void Update(uint64_t unit) const {
    constexpr unsigned kEach = Network::kPerThread;
    const uint64_t count = network_.weights();
    float* squares = OwnBlock(training_, training_.square);
    float weight[kEach];
    float square[kEach];
    float gradient[kEach] = {};
    UNROLL
    for (unsigned k = 0; k < kEach; ++k) {
      const bool inside = Item(unit, k) < count;
      weight[k] = inside ? weights_[Item(unit, k)] : 0;
      square[k] = inside ? squares[Item(unit, k)] : 0;
    }
    for (unsigned slice = 0; slice < network_.slices; ++slice) {
      const float* part = workspace_ + network_.GradientAt(slice);
      UNROLL
      for (unsigned k = 0; k < kEach; ++k) {
        gradient[k] += Item(unit, k) < count ? part[Item(unit, k)] : 0;
      }
    }
    UNROLL
    for (unsigned k = 0; k < kEach; ++k) {
      const uint64_t i = Item(unit, k);
      if (i >= count) continue;
      if (batch_.first_step) {
        OwnBlock(training_, training_.first_gradient)[i] = gradient[k];
      }
      if (batch_.last_step) {
        OwnBlock(training_, training_.last_gradient)[i] = gradient[k];
        OwnBlock(training_, training_.weights_before)[i] = weight[k];
      }
      const float mean = training_.decay * square[k] +
                         (1 - training_.decay) * gradient[k] * gradient[k];
      squares[i] = mean;
      weights_[i] = weight[k] - training_.learning_rate * gradient[k] /
                                    (__builtin_sqrtf(mean) + training_.epsilon);
    }
  }

  const Training& training_;
  const Network& network_;
  const Batch batch_;
  float* const workspace_;
  float* const weights_;
};

KERNEL(StartFolds) {
  const Training& training = args.training;
  const uint64_t count = training.network.weights();
  for (uint64_t i = GridThread(); i < count; i += GridThreads()) {
    OwnBlock(training, training.weights)[i] = Resolve(args.first_weights)[i];
    OwnBlock(training, training.square)[i] = 0;
  }
}

KERNEL(OneStage) {
  const FoldStep step(args.training, args.testing != 0, args.step);
  if (step.fold_has_finished()) return;
  step.Run(Stage::Numbered(args.stage), args.first_unit + blockIdx.x);
}

KERNEL(FusedSteps) {
  const bool testing = args.testing != 0;
  const unsigned stages = testing ? Stage::kInTesting : Stage::kInTraining;
  for (unsigned done = 0; done < args.steps; ++done) {
    const FoldStep step(args.training, testing, args.first_step + done);
    if (step.fold_has_finished()) return;
    for (unsigned index = 0; index < stages; ++index) {
      const Stage stage = Stage::Numbered(index);
      const unsigned units = args.training.network.Units(stage);
      for (unsigned unit = 0; unit < units; ++unit) step.Run(stage, unit);
      // It also makes the block's writes to global memory visible to itself.
      SyncThreads();
    }
  }
}

KERNEL(FoldErrors) {
  const Training& training = args.training;
  const unsigned fold = OwnFold(training);
  const uint64_t first = training.network.HeldBegin(fold);
  const uint64_t count = training.network.RowsOf(fold, /*testing=*/true);
  const float* predictions = Resolve(training.predictions) + first;
  const float* targets = Resolve(training.y) + first;
  const float sum = BlockSum(count, [&](uint64_t i) {
    return __builtin_fabsf(predictions[i] - targets[i]);
  });
  if (threadIdx.x == 0) {
    Resolve(training.errors)[fold] = sum / static_cast<float>(count);
  }
}

}  // namespace boardbench::cuda

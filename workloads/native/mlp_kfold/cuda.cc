#include "workloads/native/mlp_kfold/cuda.h"

#include "workloads/backends/cuda/task.h"
#include "workloads/native/mlp_kfold/problem.h"

namespace boardbench::embedded {
extern const std::string_view mlp_kfold_ptx;
}

namespace boardbench::mlp_kfold {
namespace {

static_assert(cuda::kNetworkLayers == kLayers);

// With more multiply-adds in a step, the whole GPU is faster than one block in
// spite of the launches.
constexpr double kLargestFusedStep = 4e6;

constexpr double kTileArea = cuda::SmallTile::kRows * cuda::SmallTile::kColumns;

cuda::Network NetworkFor(const CrossValidation& problem, int multiprocessors) {
  constexpr uint64_t kShortestSlice = 256;
  constexpr uint64_t kLongestSlice = 65536;
  const auto to_fill_gpu = static_cast<uint64_t>(8 * multiprocessors *
                                                 kTileArea / problem.weights());
  const uint64_t slices =
      std::max(std::min(to_fill_gpu, problem.batch / kShortestSlice),
               cuda::DivideUp(problem.batch, kLongestSlice));
  return {.rows = problem.rows,
          .epochs = problem.epochs,
          .features = static_cast<unsigned>(problem.features),
          .width = static_cast<unsigned>(problem.width),
          .folds = static_cast<unsigned>(problem.folds),
          .batch = static_cast<unsigned>(problem.batch),
          .slices = static_cast<unsigned>(slices)};
}

// Stepwise, the folds take turns, as in a script. Resident, they train side by
// side.
class CrossValidationTask final : public cuda::Task {
 public:
  CrossValidationTask(cuda::Gpu& gpu, const CrossValidation& problem,
                      const cuda::Words& words)
      : Task(gpu, problem, embedded::mlp_kfold_ptx, "separate operations"),
        problem_(problem),
        network_(NetworkFor(problem, gpu.device().multiprocessors)),
        stepwise_(words.at("mode") == "stepwise"),
        fused_(!stepwise_ && StepCost() <= kLargestFusedStep),
        together_(stepwise_ ? 1 : network_.folds) {
    if (!stepwise_)
      details_["kernel"] = fused_ ? "fused steps" : "queued steps";
  }

  void Allocate() override {
    AllocateOutput();
    const auto block = [&](Block index) {
      return device_output_ + problem_.block_offset(0, index);
    };
    training_ = {
        .network = network_,
        .x =
            stepwise_ ? cuda::DeviceFloats{} : gpu_.Allocate(problem_.x.size()),
        .y = gpu_.Allocate(problem_.rows),
        .workspaces = gpu_.Allocate(together_ * network_.WorkspaceFloats()),
        .weights = block(kWeights),
        .first_gradient = block(kFirstGradient),
        .weights_before = block(kWeightsBeforeLastStep),
        .last_gradient = block(kLastGradient),
        .square = block(kMeanSquare),
        .fold_stride = problem_.block_offset(1, kWeights),
        .predictions = device_output_ + problem_.predictions_offset(),
        .errors = device_output_ + problem_.errors_offset(),
        .learning_rate = static_cast<float>(problem_.learning_rate),
        .decay = kDecay,
        .epsilon = kEpsilon};
    first_weights_ = gpu_.Allocate(problem_.weights());
    if (stepwise_) {
      batch_x_ = gpu_.AllocateOnHost(problem_.batch * problem_.features);
      batch_y_ = gpu_.AllocateOnHost(problem_.batch);
    }
  }

  void Upload() override {
    if (!stepwise_)
      gpu_.Upload(training_.x, problem_.x.data(), problem_.x.size());
    gpu_.Upload(training_.y, problem_.y.data(), problem_.rows);
    gpu_.Upload(first_weights_, problem_.first_weights.data(),
                problem_.weights());
  }

  void Run() override {
    for (unsigned fold = 0; fold < network_.folds; fold += together_) {
      training_.first_fold = fold;
      cuda::Grid grid = gpu_.GridFor(problem_.weights());
      grid.layers = together_;
      gpu_.Launch(grid, cuda::StartFolds{training_, first_weights_});
      TakeSteps(/*testing=*/false);
      TakeSteps(/*testing=*/true);
      gpu_.Launch(GridOf(1), cuda::FoldErrors{training_});
    }
  }

 private:
  double StepCost() const {
    return 3.0 * std::max(network_.batch, cuda::FlatTile::kRows) *
           network_.weights();
  }

  cuda::Grid GridOf(uint64_t blocks) const {
    return {.blocks = blocks,
            .shared_floats = cuda::SmallTile::kSharedFloats,
            .layers = together_};
  }

  void TakeSteps(bool testing) {
    uint64_t steps = 0;
    for (unsigned i = 0; i < together_; ++i) {
      steps =
          std::max(steps, network_.Steps(training_.first_fold + i, testing));
    }
    if (fused_) return TakeFusedSteps(testing, steps);
    for (uint64_t step = 0; step < steps && gpu_.ok(); ++step) {
      if (stepwise_)
        Feed(network_.BatchOf(training_.first_fold, testing, step));
      const unsigned stages =
          testing ? cuda::Stage::kInTesting : cuda::Stage::kInTraining;
      // Feeding takes the place of the first stage, which gathers.
      for (unsigned stage = stepwise_ ? 1 : 0; stage < stages; ++stage) {
        LaunchStage(testing, step, stage);
      }
      if (stepwise_ && !testing) {
        gpu_.Synchronize();
        float loss = 0;
        gpu_.Download(&loss, training_.workspaces + network_.LossAt(), 1);
      }
    }
  }

  void TakeFusedSteps(bool testing, uint64_t steps) {
    // A lone block is far from the peak rate, and a tiny step from filling its
    // tiles. Multiprocessors without a fold stand idle.
    const double cost =
        8 * std::max(StepCost(), 0x1p19) *
        std::max<double>(together_, gpu_.device().multiprocessors);
    gpu_.InShortRuns(steps, cost, [&](uint64_t first, unsigned count) {
      gpu_.Launch(GridOf(1),
                  cuda::FusedSteps{training_, first, count, testing});
    });
  }

  void LaunchStage(bool testing, uint64_t step, unsigned index) {
    const cuda::Stage stage = cuda::Stage::Numbered(index);
    // The units that are not tiles cost less than a tile this deep.
    const double depth =
        stage.kind == cuda::Stage::kGradient
            ? cuda::DivideUp(network_.batch, network_.slices)
            : network_.Inputs(stage.kind == cuda::Stage::kForward ? stage.layer
                                                                  : 1);
    const double cost = kTileArea * std::max(depth, 16.0) * together_;
    gpu_.InShortRuns(
        network_.Units(stage), cost, [&](uint64_t first, uint64_t units) {
          gpu_.Launch(GridOf(units),
                      cuda::OneStage{training_, step, first, index, testing});
        });
  }

  void Feed(const cuda::Batch& batch) {
    const size_t features = problem_.features;
    for (size_t i = 0; i < batch.size; ++i) {
      std::copy_n(&problem_.x[batch.Row(i) * features], features,
                  &batch_x_[i * features]);
      batch_y_[i] = problem_.y[batch.Row(i)];
    }
    gpu_.Upload(training_.workspaces + network_.InputsAt(0), batch_x_.data(),
                batch.size * features);
    if (batch.testing) return;
    gpu_.Upload(training_.workspaces + network_.TargetsAt(), batch_y_.data(),
                batch.size);
  }

  const CrossValidation& problem_;
  const cuda::Network network_;
  const bool stepwise_;
  const bool fused_;
  // The folds in each launch.
  const unsigned together_;
  cuda::Training training_{};
  cuda::DeviceFloats first_weights_;
  problem::Floats batch_x_;
  problem::Floats batch_y_;
};

const bool kCudaRegistered =
    cuda::RegisterTask<CrossValidationTask, CrossValidation>("mlp_kfold");

}  // namespace
}  // namespace boardbench::mlp_kfold

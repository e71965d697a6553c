#include "workloads/native/linreg/cuda.h"

#include <cmath>

#include "workloads/backends/cuda/task.h"
#include "workloads/native/linreg/problem.h"

namespace boardbench::embedded {
extern const std::string_view linreg_ptx;
}

namespace boardbench::linreg {
namespace {

// The rows that one block can keep in its registers.
constexpr uint64_t kMostFusedRows = cuda::kRowsPerThread * cuda::kBlockThreads;

class RegressionTask final : public cuda::Task {
 public:
  RegressionTask(cuda::Gpu& gpu, const Regression& problem,
                 const cuda::Words& words)
      : Task(gpu, problem, embedded::linreg_ptx, "separate operations"),
        problem_(problem),
        stepwise_(words.at("mode") == "stepwise"),
        fused_(!stepwise_ && problem.rows <= kMostFusedRows &&
               problem.unknowns() <= cuda::kBlockThreads) {
    if (!stepwise_)
      details_["kernel"] = fused_ ? "fused steps" : "queued steps";
  }

  void Allocate() override {
    AllocateOutput();
    table_ = {.x = gpu_.Allocate(problem_.x.size()),
              .y = gpu_.Allocate(problem_.rows),
              .rows = problem_.rows,
              .features = static_cast<unsigned>(problem_.features)};
    if (!fused_) parts_ = gpu_.Allocate(problem_.unknowns() * table_.parts());
    if (stepwise_) {
      residuals_ = gpu_.Allocate(problem_.rows);
      loss_ = gpu_.Allocate(1);
    }
  }

  void Upload() override {
    if (!stepwise_) UploadTable();
  }

  void Run() override {
    gpu_.Launch(gpu_.GridFor(problem_.unknowns()),
                cuda::StartFit{OptimizerAfter(0), table_.features, kFirstWeight,
                               kFirstBias});
    if (fused_) return RunFused();
    for (size_t step = 0; step < problem_.steps && gpu_.ok(); ++step) {
      const cuda::Optimizer optimizer = OptimizerAfter(step);
      if (stepwise_) {
        StepAsAScriptDoes(optimizer);
      } else {
        gpu_.Launch(PartsGrid(),
                    cuda::GradientParts{table_, optimizer.weights, parts_});
        Update(optimizer);
      }
    }
  }

 private:
  void UploadTable() {
    gpu_.Upload(table_.x, problem_.x.data(), problem_.x.size());
    gpu_.Upload(table_.y, problem_.y.data(), problem_.rows);
  }

  void StepAsAScriptDoes(const cuda::Optimizer& optimizer) {
    UploadTable();
    gpu_.Launch(PartsGrid(),
                cuda::Residuals{table_, optimizer.weights, residuals_});
    const cuda::Table of_residuals{
        .x = residuals_, .rows = table_.rows, .features = 1};
    gpu_.Launch(PartsGrid(),
                cuda::DotProducts{of_residuals, residuals_, parts_});
    gpu_.Launch(SumGrid(1), cuda::SumLoss{parts_, table_.parts(), loss_});
    gpu_.Launch(PartsGrid(), cuda::DotProducts{table_, residuals_, parts_});
    Update(optimizer);
    gpu_.Synchronize();
    float loss = 0;
    gpu_.Download(&loss, loss_, 1);
  }

  void Update(const cuda::Optimizer& optimizer) {
    gpu_.Launch(SumGrid(problem_.unknowns()),
                cuda::AdamStep{optimizer, parts_, table_.parts()});
  }

  void RunFused() {
    const unsigned unknowns = problem_.unknowns();
    const unsigned threads = cuda::BlockThreads(std::max<uint64_t>(
        unknowns,
        cuda::DivideUp(table_.rows, cuda::FusedFit::kFewRowsPerThread)));
    const cuda::Grid grid{
        .threads = threads,
        .shared_floats = unknowns * (1 + threads / cuda::kWarp)};
    // Latency sets a step's time whatever its rows, and all multiprocessors but
    // one stand idle.
    const double cost =
        4.0 * kMostFusedRows * unknowns * gpu_.device().multiprocessors;
    gpu_.InShortRuns(problem_.steps, cost, [&](uint64_t first, unsigned steps) {
      gpu_.Launch(grid, cuda::FusedFit{table_, OptimizerAfter(first), steps});
    });
  }

  cuda::Grid PartsGrid() const {
    const uint64_t threads = table_.parts() * cuda::kWarp;
    return {.blocks = cuda::DivideUp(threads, cuda::kBlockThreads),
            .threads = cuda::BlockThreads(threads)};
  }

  cuda::Grid SumGrid(uint64_t sums) const {
    const unsigned threads = cuda::BlockThreads(table_.parts());
    return {.blocks = sums,
            .threads = threads,
            .shared_floats = threads / cuda::kWarp};
  }

  cuda::Optimizer OptimizerAfter(double steps) const {
    const auto block = [&](Block index) {
      return device_output_ + index * problem_.unknowns();
    };
    return {.weights = block(kWeights),
            .weights_before = block(kWeightsBeforeLastStep),
            .gradient = block(kLastGradient),
            .mean = block(kMeanGradient),
            .square = block(kMeanSquare),
            .beta1_power = std::pow(double{kBeta1}, steps),
            .beta2_power = std::pow(double{kBeta2}, steps),
            .beta1 = kBeta1,
            .beta2 = kBeta2,
            .epsilon = kEpsilon,
            .learning_rate = static_cast<float>(problem_.learning_rate)};
  }

  const Regression& problem_;
  const bool stepwise_;
  const bool fused_;
  cuda::Table table_{};
  cuda::DeviceFloats parts_;
  cuda::DeviceFloats residuals_;
  cuda::DeviceFloats loss_;
};

const bool kCudaRegistered =
    cuda::RegisterTask<RegressionTask, Regression>("linreg");

}  // namespace
}  // namespace boardbench::linreg

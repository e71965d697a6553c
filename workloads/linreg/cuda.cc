#include "workloads/linreg/cuda.h"

#include <cmath>

#include "workloads/cuda/task.h"
#include "workloads/linreg/problem.h"

namespace boardbench::embedded {
extern const std::string_view linreg_ptx;
}

namespace boardbench::cuda {
namespace {

using linreg::Regression;

// The rows that one block can keep in its registers.
constexpr uint64_t kMostFusedRows = kRowsPerThread * kBlockThreads;

class RegressionTask final : public Task {
 public:
  RegressionTask(Gpu& gpu, const Regression& problem, const Words& words)
      : Task(gpu, problem, embedded::linreg_ptx, "separate operations"),
        problem_(problem),
        stepwise_(words.at("mode") == "stepwise"),
        fused_(!stepwise_ && problem.rows <= kMostFusedRows &&
               problem.unknowns() <= kBlockThreads) {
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
                StartFit{OptimizerAfter(0), table_.features,
                         linreg::kFirstWeight, linreg::kFirstBias});
    if (fused_) return RunFused();
    for (size_t step = 0; step < problem_.steps && gpu_.ok(); ++step) {
      const Optimizer optimizer = OptimizerAfter(step);
      if (stepwise_) {
        StepAsAScriptDoes(optimizer);
      } else {
        gpu_.Launch(PartsGrid(),
                    GradientParts{table_, optimizer.weights, parts_});
        Update(optimizer);
      }
    }
  }

 private:
  void UploadTable() {
    gpu_.Upload(table_.x, problem_.x.data(), problem_.x.size());
    gpu_.Upload(table_.y, problem_.y.data(), problem_.rows);
  }

  void StepAsAScriptDoes(const Optimizer& optimizer) {
    UploadTable();
    gpu_.Launch(PartsGrid(), Residuals{table_, optimizer.weights, residuals_});
    const Table of_residuals{
        .x = residuals_, .rows = table_.rows, .features = 1};
    gpu_.Launch(PartsGrid(), DotProducts{of_residuals, residuals_, parts_});
    gpu_.Launch(SumGrid(1), SumLoss{parts_, table_.parts(), loss_});
    gpu_.Launch(PartsGrid(), DotProducts{table_, residuals_, parts_});
    Update(optimizer);
    gpu_.Synchronize();
    float loss = 0;
    gpu_.Download(&loss, loss_, 1);
  }

  void Update(const Optimizer& optimizer) {
    gpu_.Launch(SumGrid(problem_.unknowns()),
                AdamStep{optimizer, parts_, table_.parts()});
  }

  void RunFused() {
    const unsigned unknowns = problem_.unknowns();
    const unsigned threads = BlockThreads(std::max<uint64_t>(
        unknowns, DivideUp(table_.rows, FusedFit::kFewRowsPerThread)));
    const Grid grid{.threads = threads,
                    .shared_floats = unknowns * (1 + threads / kWarp)};
    // Latency sets a step's time whatever its rows, and all multiprocessors but
    // one stand idle.
    const double cost =
        4.0 * kMostFusedRows * unknowns * gpu_.device().multiprocessors;
    gpu_.InShortRuns(problem_.steps, cost, [&](uint64_t first, unsigned steps) {
      gpu_.Launch(grid, FusedFit{table_, OptimizerAfter(first), steps});
    });
  }

  Grid PartsGrid() const {
    const uint64_t threads = table_.parts() * kWarp;
    return {.blocks = DivideUp(threads, kBlockThreads),
            .threads = BlockThreads(threads)};
  }

  Grid SumGrid(uint64_t sums) const {
    const unsigned threads = BlockThreads(table_.parts());
    return {
        .blocks = sums, .threads = threads, .shared_floats = threads / kWarp};
  }

  Optimizer OptimizerAfter(double steps) const {
    const auto block = [&](linreg::Block index) {
      return device_output_ + index * problem_.unknowns();
    };
    return {.weights = block(linreg::kWeights),
            .weights_before = block(linreg::kWeightsBeforeLastStep),
            .gradient = block(linreg::kLastGradient),
            .mean = block(linreg::kMeanGradient),
            .square = block(linreg::kMeanSquare),
            .beta1_power = std::pow(double{linreg::kBeta1}, steps),
            .beta2_power = std::pow(double{linreg::kBeta2}, steps),
            .beta1 = linreg::kBeta1,
            .beta2 = linreg::kBeta2,
            .epsilon = linreg::kEpsilon,
            .learning_rate = static_cast<float>(problem_.learning_rate)};
  }

  const Regression& problem_;
  const bool stepwise_;
  const bool fused_;
  Table table_{};
  DeviceFloats parts_;
  DeviceFloats residuals_;
  DeviceFloats loss_;
};

const bool kRegistered = RegisterTask<RegressionTask, Regression>("linreg");

}  // namespace
}  // namespace boardbench::cuda

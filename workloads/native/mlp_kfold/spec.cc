#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/footprint.h"

namespace boardbench::mlp_kfold {
namespace {

// Those of three hidden layers and the output, biases included.
double Weights(const Params& params) {
  const double width = params.Real("width");
  return (params.Real("features") + 1) * width + (width + 1) * (2 * width + 1);
}

// A row is trained on in all folds but one, where it is predicted. Training
// costs three products for each layer, but two for the first.
v1::Work TrainingWork(const Params& params) {
  constexpr double kRmsPropFlops = 9;
  const double rows = params.Real("rows");
  const double folds = params.Real("folds");
  const double weights = Weights(params);
  const double per_row =
      6 * weights - 2 * params.Real("features") * params.Real("width");
  const double steps =
      folds * std::ceil(rows * (folds - 1) / folds / params.Real("batch"));
  const double per_epoch =
      rows * (folds - 1) * per_row + steps * kRmsPropFlops * weights;
  return MakeWork(
      params.Real("epochs") * per_epoch + 2 * rows * weights,
      kFloatBytes * (rows * (params.Real("features") + 1) + folds * weights));
}

double MemoryBytes(const Params& params, int threads) {
  const double rows = params.Real("rows");
  const double width = params.Real("width");
  const double folds = params.Real("folds");
  const double batch = std::min(params.Real("batch"), rows);
  const double scratch =
      batch * (params.Real("features") + 5 * width + 2) + width * width;
  // The first weights, five blocks of output for each fold, and the check's two
  // arrays of doubles; each row's place in the shuffle, and its prediction.
  const double floats = Weights(params) * (1 + 5 * folds + 4) + 3 * rows +
                        std::min<double>(threads, folds) * scratch;
  return RunnerBytes(threads) + TableBytes(params) + kFloatBytes * floats;
}

absl::Status CheckFolds(const Params& params) {
  if (params.Integer("rows") >= params.Integer("folds")) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "mlp_kfold needs a row for each fold, but has rows = ",
      params.Integer("rows"), " and folds = ", params.Integer("folds"),
      "; use more rows or fewer folds"));
}

const bool kRegistered = RegisterWorkload({
    .name = "mlp_kfold",
    .summary = "Cross-validates a regression network with three ReLU layers",
    .metrics = "mae, mae_fold0, mae_fold1, ..., baseline_mae",
    .backends = {"cpu", "cuda"},
    .params = {IntegerParam("rows", "Rows of data", 264, 2, 1e10),
               IntegerParam("features", "Input columns", 13, 1, 1e5),
               IntegerParam("width", "Units in each hidden layer", 64, 1, 1e6),
               IntegerParam("folds", "Networks, each tested on other rows", 4,
                            2, 1000),
               IntegerParam("batch", "Rows in each step", 16, 1, 1e9),
               IntegerParam("epochs", "Passes over the training rows", 100, 1,
                            1e9),
               RealParam("learning_rate", "RMSprop's step size", 0.001, 1e-12,
                         1e300),
               DataParam(), TargetParam(), ThreadsParam(), IsaParam(),
               GpuParam(), ModeParam()},
    .work = TrainingWork,
    .memory_bytes = MemoryBytes,
    .check = CheckFolds,
});

}  // namespace
}  // namespace boardbench::mlp_kfold

#include "workloads/inference/runtime.h"

namespace boardbench::litert {
namespace {

absl::Status CheckModel(const ModelTraits& model) {
  if (model.edgetpu_operators == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "is compiled for an Edge TPU, so a CPU cannot run it; choose the back "
      "end edgetpu, or the model that it was compiled from");
}

const bool kRegistered = RegisterRuntime({
    .name = "litert",
    .rank = 1,
    .format = ModelFormat::kLiteRt,
    .threaded = true,
    .check_model = CheckModel,
});

}  // namespace
}  // namespace boardbench::litert

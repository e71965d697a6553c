#include "workloads/inference/runtime.h"

namespace boardbench::tensorrt {
namespace {

absl::StatusOr<std::string> EnginePrecision(const inference::ModelTraits& model,
                                            const catalog::Params& params) {
  const bool on_dla = params.Has("dla");
  std::string precision = params.Has("dtype") ? params.Text("dtype")
                          : on_dla && model.precision == "fp32"
                              ? "fp16"
                              : model.precision;
  if (on_dla && precision == "fp32")
    return absl::InvalidArgumentError(
        "a DLA has no fp32; set dtype to \"fp16\" or \"int8\"");
  if (params.Has("calibration") && precision != "int8")
    return absl::InvalidArgumentError(
        "`calibration` goes only with dtype = \"int8\"");
  return precision;
}

absl::Status CheckModel(const inference::ModelTraits& model) {
  if (!model.ort) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "is in ONNX Runtime's own format, which TensorRT cannot read; give the "
      ".onnx file that it was made from");
}

const bool kRegistered = inference::RegisterRuntime({
    .name = "tensorrt",
    .rank = 4,
    .revision = 1,
    .formats = {inference::kOnnx},
    .params = {{.name = "calibration",
                .help = "A calibration cache, for int8",
                .text = "a path, relative to the suite",
                .quiet = true,
                .names = catalog::ParamSpec::Files::kWork},
               {.name = "dla",
                .help = "The DLA core to run on, in place of the GPU",
                .range = catalog::ParamSpec::Range{0, 1}}},
    .check_model = CheckModel,
    .converts_to = [](const std::string&,
                      const catalog::Params&) { return true; },
    .choose_precision = EnginePrecision,
});

}  // namespace
}  // namespace boardbench::tensorrt

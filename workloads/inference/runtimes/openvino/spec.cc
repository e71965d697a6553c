#include "workloads/inference/runtime.h"

namespace boardbench::openvino {
namespace {

absl::Status CheckModel(const inference::ModelTraits& model) {
  if (model.ort) {
    return absl::InvalidArgumentError(
        "is in ONNX Runtime's own format, which OpenVINO cannot read; give the "
        ".onnx file that it was made from");
  }
  if (model.edgetpu_operators == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "is compiled for an Edge TPU, so OpenVINO cannot run it; give the model "
      "that it was compiled from");
}

// It is told only which floats to use; int8 comes from the model's own ranges.
bool ConvertsTo(const std::string& precision, const catalog::Params&) {
  return precision != "int8";
}

absl::StatusOr<std::string> ProcessorPrecision(
    const inference::ModelTraits& model, const catalog::Params& params) {
  const bool on_npu = params.Text("processor") == "npu";
  if (on_npu && params.Text("dtype") == "fp32")
    return absl::InvalidArgumentError("an NPU has no fp32; leave `dtype` out");
  if (params.Has("dtype")) return params.Text("dtype");
  return on_npu && model.precision == "fp32" ? "fp16" : model.precision;
}

// From the index, a release newer than we have run is only for a Python that
// has no other.
std::vector<std::string> Wheels(const inference::WheelRequest&,
                                bool from_folder) {
  const std::string usable = "openvino>=2023.3";
  if (from_folder) return {usable};
  return {usable + ",<2026.6", usable};
}

const bool kRegistered = inference::RegisterRuntime({
    .name = "openvino",
    .rank = 5,
    .formats = {"xml"},
    .formats_if_asked = {inference::kOnnx, inference::kLiteRt},
    .threaded = true,
    .params = {catalog::WordParam("processor", "What OpenVINO computes on",
                                  {"cpu", "gpu", "npu"})},
    .check_model = CheckModel,
    .converts_to = ConvertsTo,
    .choose_precision = ProcessorPrecision,
    .wheels = Wheels,
});

}  // namespace
}  // namespace boardbench::openvino

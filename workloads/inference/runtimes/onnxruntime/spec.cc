#include "workloads/inference/runtime.h"

namespace boardbench::onnxruntime {
namespace {

bool ConvertsTo(const std::string& precision, const catalog::Params& params) {
  return params.Text("provider") == "tensorrt" && precision != "int8";
}

// The index has no build for a Jetson's GPU.
std::vector<std::string> Wheels(const inference::WheelRequest& /*request*/,
                                bool from_folder) {
  if (from_folder) return {"onnxruntime-gpu", "onnxruntime"};
  return {"onnxruntime"};
}

const bool kRegistered = inference::RegisterRuntime({
    .name = "onnxruntime",
    .rank = 3,
    .format = inference::ModelFormat::kOnnx,
    .threaded = true,
    .params = {catalog::WordParam("provider", "The execution provider",
                                  {"cpu", "cuda", "tensorrt"})},
    .converts_to = ConvertsTo,
    .wheels = Wheels,
});

}  // namespace
}  // namespace boardbench::onnxruntime

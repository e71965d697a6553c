#include "workloads/inference/runtime.h"

namespace boardbench::onnxruntime {
namespace {

bool ConvertsTo(const std::string& precision, const Params& params) {
  return params.Text("provider") == "tensorrt" && precision != "int8";
}

// The index has no build for a Jetson's GPU.
std::vector<std::string> Wheels(const WheelRequest& /*request*/,
                                bool from_folder) {
  if (from_folder) return {"onnxruntime-gpu", "onnxruntime"};
  return {"onnxruntime"};
}

const bool kRegistered = RegisterRuntime({
    .name = "onnxruntime",
    .rank = 3,
    .format = ModelFormat::kOnnx,
    .threaded = true,
    .params = {WordParam("provider", "The execution provider",
                         {"cpu", "cuda", "tensorrt"})},
    .converts_to = ConvertsTo,
    .wheels = Wheels,
});

}  // namespace
}  // namespace boardbench::onnxruntime

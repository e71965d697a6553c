#include "workloads/inference/runtime.h"

namespace boardbench::onnxruntime {
namespace {

bool ConvertsTo(const std::string& precision, const Params& params) {
  return params.Text("provider") == "tensorrt" && precision != "int8";
}

const bool kRegistered = RegisterRuntime({
    .name = "onnxruntime",
    .rank = 3,
    .format = ModelFormat::kOnnx,
    .threaded = true,
    .params = {WordParam("provider", "The execution provider",
                         {"cpu", "cuda", "tensorrt"})},
    .converts_to = ConvertsTo,
});

}  // namespace
}  // namespace boardbench::onnxruntime

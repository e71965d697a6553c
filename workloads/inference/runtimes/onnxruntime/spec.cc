#include "absl/strings/str_cat.h"
#include "workloads/inference/runtime.h"

namespace boardbench::onnxruntime {
namespace {

bool ConvertsTo(const std::string& precision, const catalog::Params& params) {
  return params.Text("provider") == "tensorrt" && precision != "int8";
}

// On ARM, 1.19 to 1.26 abort while cores are offline, as they are in many of a
// Jetson's power modes. A board may enter one at any time after it is deployed.
std::string SoundVersions(const inference::WheelRequest& request) {
  std::string versions = ">=1";
  if (request.architecture != "aarch64") return versions;
  for (int minor = 19; minor <= 26; ++minor)
    absl::StrAppend(&versions, ",!=1.", minor, ".*");
  return versions;
}

// The index has no build for a Jetson's GPU. From there, a release newer than
// we have run is only for a Python that has no other.
std::vector<std::string> Wheels(const inference::WheelRequest& request,
                                bool from_folder) {
  const std::string versions = SoundVersions(request);
  const std::string cpu = "onnxruntime" + versions;
  if (!from_folder) return {cpu + ",<1.33", cpu};
  return {"onnxruntime-gpu" + versions, "onnxruntime-gpu", cpu, "onnxruntime"};
}

const bool kRegistered = inference::RegisterRuntime({
    .name = "onnxruntime",
    .rank = 3,
    .formats = {inference::kOnnx},
    .threaded = true,
    .params = {catalog::WordParam("provider", "The execution provider",
                                  {"cpu", "cuda", "tensorrt"})},
    .converts_to = ConvertsTo,
    .wheels = Wheels,
});

}  // namespace
}  // namespace boardbench::onnxruntime

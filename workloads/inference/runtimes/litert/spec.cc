#include "absl/strings/str_cat.h"
#include "workloads/inference/runtime.h"

namespace boardbench::litert {
namespace {

absl::Status CheckModel(const inference::ModelTraits& model) {
  if (model.edgetpu_operators == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "is compiled for an Edge TPU, so a CPU cannot run it; choose the back "
      "end edgetpu, or the model that it was compiled from");
}

// Coral's own build, from the TensorFlow commit of its libedgetpu. It is also
// the only one for Python 3.6.
std::string CoralWheel(const inference::WheelRequest& request) {
  const std::string python = absl::StrCat("cp3", request.python_minor);
  const std::string tags =
      absl::StrCat(python, "-", python, request.python_minor < 8 ? "m" : "",
                   "-linux_", request.architecture);
  return absl::StrCat(
      "https://github.com/google-coral/pycoral/releases/download/v2.0.0/"
      "tflite_runtime-2.5.0.post1-",
      tags, ".whl",
      tags == "cp36-cp36m-linux_aarch64"
          ? "#sha256="
            "7c58b1a9fb2d2b24d6f0b0f8629ede7d288358e2cb93c68c3e4f78fd0ee7d1df"
          : "");
}

std::vector<std::string> Wheels(const inference::WheelRequest& request,
                                bool from_folder) {
  if (from_folder && request.has_libedgetpu)
    return {"tflite-runtime==2.5.0.post1", "tflite-runtime", "ai-edge-litert"};
  const bool suits_coral = request.has_libedgetpu && request.python_minor <= 9;
  if (!from_folder && (suits_coral || request.python_minor == 6))
    return {CoralWheel(request)};
  // Whatever its tags say, ARM's ai-edge-litert needs glibc 2.30, and
  // from 2.1.1 on 2.34. A release newer than we have run is only for a Python
  // with no other.
  if (request.architecture != "aarch64" || request.glibc_minor >= 34)
    return {"ai-edge-litert<2.5", "ai-edge-litert", "tflite-runtime"};
  std::vector<std::string> wheels = {"tflite-runtime"};
  if (request.glibc_minor >= 30)
    wheels.insert(wheels.begin(), "ai-edge-litert<=2.1.0");
  if (from_folder) wheels.emplace_back("ai-edge-litert");
  return wheels;
}

const bool kRegistered = inference::RegisterRuntime({
    .name = "litert",
    .rank = 1,
    .formats = {inference::kLiteRt},
    .threaded = true,
    .check_model = CheckModel,
    .wheels = Wheels,
});

}  // namespace
}  // namespace boardbench::litert

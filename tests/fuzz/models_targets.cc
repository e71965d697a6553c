// The translation of LiteRT models to ONNX, and the versions that boards
// report.

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "coordinator/deploy/wheels.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/models/onnx_twin.h"
#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

bool CheckTwin(const std::string& bytes) {
  const absl::StatusOr<std::string> twin = models::OnnxTwin(bytes);
  if (absl::IsUnimplemented(twin.status()) ||
      !AcceptedOrExplained(twin.status()))
    return false;
  const absl::StatusOr<networks::Model> model =
      networks::ParseModel(*twin, "twin.onnx");
  Require(model.ok() && model->inputs.size() == 1 &&
              model->inputs[0].dims.size() == 4,
          "a twin is an ONNX model of one image");
  return true;
}

// What `models convert` made of the network of make_unet.py.
std::vector<std::string> TwinSamples() {
  return {SourceFile("tests/coordinator/models/unet_int8.tflite")};
}

bool CheckVersion(const std::string& bytes) {
  const absl::StatusOr<int> minor = deploy::MinorVersion(bytes, 3);
  if (!AcceptedOrExplained(minor.status())) return false;
  Require(*minor >= 0 && *minor < 100 &&
              absl::StrContains(bytes, absl::StrCat(*minor)),
          "the minor version is a small number in the text");
  return true;
}

std::vector<std::string> VersionSamples() { return {"3.6", "3.11.2"}; }

const bool kModelsTargets =
    RegisterFuzzTarget("onnx_twin", {TwinSamples, CheckTwin}) &&
    RegisterFuzzTarget("python_version", {VersionSamples, CheckVersion});

}  // namespace

}  // namespace boardbench

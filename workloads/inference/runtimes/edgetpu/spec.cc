#include "workloads/inference/runtime.h"

namespace boardbench::edgetpu {
namespace {

bool IsTpuName(const std::string& name) {
  const size_t colon = name.find(':');
  const std::string kind = name.substr(0, colon);
  if (colon == std::string::npos) return kind == "usb" || kind == "pci";
  return (kind.empty() || kind == "usb" || kind == "pci") &&
         colon + 1 < name.size() &&
         name.find_first_not_of("0123456789", colon + 1) == std::string::npos;
}

absl::Status CheckParams(const catalog::Params& params) {
  if (!params.Has("tpu") || IsTpuName(params.Text("tpu")))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "tpu must be \"usb\" or \"pci\", with a number if there are several, "
      "as in \"usb:1\"");
}

absl::Status CheckModel(const inference::ModelTraits& model) {
  if (model.edgetpu_operators > 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "has no Edge TPU operator, so all of it would run on the CPU; compile it "
      "with edgetpu_compiler, and see in that log that some operators are "
      "mapped");
}

const bool kRegistered = inference::RegisterRuntime({
    .name = "edgetpu",
    .rank = 2,
    .formats = {inference::kLiteRt},
    .threaded = true,
    .params = {{.name = "tpu",
                .help = "Which Edge TPU; the first if left out",
                .text = "a device, as \"usb\", \"pci\" or \"usb:1\""}},
    .compiled_suffix = "_edgetpu",
    .check_params = CheckParams,
    .check_model = CheckModel,
});

}  // namespace
}  // namespace boardbench::edgetpu

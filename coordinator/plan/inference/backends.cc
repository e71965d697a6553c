#include "coordinator/plan/inference/backends.h"

#include "absl/strings/str_cat.h"

namespace boardbench {

absl::Status CheckModelSuits(const Model& model, const std::string& name,
                             const std::string& backend) {
  const bool is_onnx = model.format == ModelFormat::kOnnx;
  if (is_onnx != (backend == "onnxruntime" || backend == "tensorrt")) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, is_onnx ? " is an ONNX" : " is a LiteRT", " model, which ",
        backend, " cannot run; choose the back end ",
        is_onnx ? "onnxruntime or tensorrt" : "litert or edgetpu",
        ", or give `model` a file for each back end"));
  }
  if (backend == "edgetpu" && model.edgetpu_operators == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(name,
                     " has no Edge TPU operator, so all of it would run on the "
                     "CPU; compile it with edgetpu_compiler, and see in that "
                     "log that some operators are mapped"));
  }
  if (backend == "litert" && model.edgetpu_operators > 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        name,
        " is compiled for an Edge TPU, so a CPU cannot run it; choose the back "
        "end edgetpu, or the model that it was compiled from"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ChoosePrecision(const Model& model,
                                            const std::string& backend,
                                            const Params& params) {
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
  const bool can_change =
      !model.quantized &&
      (backend == "tensorrt" ||
       (params.Text("provider") == "tensorrt" && precision != "int8"));
  if (precision == model.precision || can_change) return precision;
  return absl::InvalidArgumentError(
      absl::StrCat("dtype is ", precision, ", but ", backend,
                   " runs this model in its own ", model.precision,
                   "; give it a model of that precision, or set it for "
                   "TensorRT alone with dtype = { tensorrt = \"",
                   precision, "\" }"));
}

double DefaultTolerance(const std::string& precision) {
  return precision == "int8" ? 0.25 : precision == "fp16" ? 0.05 : 0.001;
}

}  // namespace boardbench

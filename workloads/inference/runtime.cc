#include "workloads/inference/runtime.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "workloads/catalog/catalog.h"
#include "workloads/inference/workload.h"

namespace boardbench::inference {
namespace {

std::vector<RuntimeSpec>& Runtimes() {
  static auto* const runtimes = new std::vector<RuntimeSpec>;
  return *runtimes;
}

const bool kRegistered = catalog::RegisterWorkload(InferenceWorkload);

}  // namespace

bool RegisterRuntime(RuntimeSpec spec) {
  const auto next = absl::c_find_if(Runtimes(), [&](const RuntimeSpec& other) {
    return other.rank > spec.rank;
  });
  Runtimes().insert(next, std::move(spec));
  return true;
}

const std::vector<RuntimeSpec>& AllRuntimes() { return Runtimes(); }

std::vector<std::string> InstallableRuntimes() {
  std::vector<std::string> names;
  for (const RuntimeSpec& runtime : Runtimes()) {
    if (runtime.wheels != nullptr) names.push_back(runtime.name);
  }
  return names;
}

bool IsRuntimeSetting(const std::string& param) {
  return absl::c_any_of(Runtimes(), [&](const RuntimeSpec& runtime) {
    return absl::c_any_of(runtime.params, [&](const catalog::ParamSpec& own) {
      return own.name == param && !own.quiet;
    });
  });
}

const RuntimeSpec& RuntimeNamed(const std::string& name) {
  return Runtimes().at(absl::c_find_if(Runtimes(),
                                       [&](const RuntimeSpec& runtime) {
                                         return runtime.name == name;
                                       }) -
                       Runtimes().begin());
}

absl::Status CheckModelSuits(const ModelTraits& model, const std::string& name,
                             const RuntimeSpec& runtime) {
  if (model.format != runtime.format) {
    std::vector<std::string> others;
    for (const RuntimeSpec& other : Runtimes()) {
      if (other.format == model.format) others.push_back(other.name);
    }
    return absl::InvalidArgumentError(absl::StrCat(
        name,
        model.format == ModelFormat::kOnnx ? " is an ONNX" : " is a LiteRT",
        " model, which ", runtime.name, " cannot run; choose the back end ",
        absl::StrJoin(others, " or "),
        ", or give `model` a file for each back end"));
  }
  const absl::Status suits = runtime.check_model == nullptr
                                 ? absl::OkStatus()
                                 : runtime.check_model(model);
  if (suits.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, " ", suits.message()));
}

const RuntimeSpec& PlainRuntime(ModelFormat format) {
  return *absl::c_find_if(Runtimes(), [&](const RuntimeSpec& runtime) {
    return runtime.format == format;
  });
}

absl::StatusOr<std::string> ChoosePrecision(const ModelTraits& model,
                                            const RuntimeSpec& runtime,
                                            const catalog::Params& params) {
  std::string precision =
      params.Has("dtype") ? params.Text("dtype") : model.precision;
  if (runtime.choose_precision != nullptr) {
    ASSIGN_OR_RETURN(precision, runtime.choose_precision(model, params));
  }
  if (precision == model.precision ||
      (!model.quantized && runtime.converts_to != nullptr &&
       runtime.converts_to(precision, params)))
    return precision;
  return absl::InvalidArgumentError(
      absl::StrCat("dtype is ", precision, ", but ", runtime.name,
                   " runs this model in its own ", model.precision,
                   "; give it a model of that precision, or set it for "
                   "TensorRT alone with dtype = { tensorrt = \"",
                   precision, "\" }"));
}

}  // namespace boardbench::inference

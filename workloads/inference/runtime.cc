#include "workloads/inference/runtime.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/outside.h"
#include "workloads/inference/outline.h"
#include "workloads/inference/workload.h"

namespace boardbench::inference {
namespace {

std::vector<RuntimeSpec>& Runtimes() {
  static auto* const runtimes = new std::vector<RuntimeSpec>;
  return *runtimes;
}

const bool kRegistered = catalog::RegisterWorkload(InferenceWorkload);

bool Takes(const RuntimeSpec& runtime, const std::string& format) {
  return absl::c_linear_search(runtime.formats, format) ||
         absl::c_linear_search(runtime.formats_if_asked, format);
}

std::string FormatTitle(const std::string& format) {
  for (const FormatReader& reader : AllReaders()) {
    if (reader.format == format) return reader.title;
  }
  return format == kOnnx ? "an ONNX" : "a LiteRT";
}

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
  // Only the device can tell which formats and precisions it takes.
  static const auto* const kOutside = new RuntimeSpec{
      .name = catalog::kAnyOutsideRuntime,
      .converts_to = [](const std::string&, const catalog::Params&) {
        return true;
      }};
  const auto found = std::ranges::find(Runtimes(), name, &RuntimeSpec::name);
  return found == Runtimes().end() ? *kOutside : *found;
}

absl::Status CheckModelSuits(const ModelTraits& model, const std::string& name,
                             const RuntimeSpec& runtime) {
  if (runtime.name == catalog::kAnyOutsideRuntime) return absl::OkStatus();
  if (!Takes(runtime, model.format)) {
    std::vector<std::string> others;
    for (const RuntimeSpec& other : Runtimes()) {
      if (Takes(other, model.format)) others.push_back(other.name);
    }
    return absl::InvalidArgumentError(absl::StrCat(
        name, " is ", FormatTitle(model.format), " model, which ", runtime.name,
        " cannot run; choose the back end ", absl::StrJoin(others, " or "),
        ", or give `model` a file for each back end"));
  }
  const absl::Status suits = runtime.check_model == nullptr
                                 ? absl::OkStatus()
                                 : runtime.check_model(model);
  if (suits.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, " ", suits.message()));
}

const RuntimeSpec& PlainRuntime(const std::string& format) {
  return *absl::c_find_if(Runtimes(), [&](const RuntimeSpec& runtime) {
    return absl::c_linear_search(runtime.formats, format);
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

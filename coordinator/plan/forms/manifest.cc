#include "coordinator/plan/forms/manifest.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "common/json/json.h"
#include "common/pki/sha256.h"

namespace boardbench {
namespace {

// The rest of the timeout is left for loading, timing and the reference.
constexpr double kEvaluationShare = 0.4;

std::string Attach(const std::string& name, const v1::FileRef& file,
                   v1::Case& job_case) {
  (*job_case.mutable_files())[name] = file;
  return name;
}

Json TensorJson(const TensorSpec& tensor) {
  return {{"name", tensor.name},
          {"type", tensor.type == nullptr ? "" : tensor.type->name},
          {"scale", tensor.scale},
          {"zero_point", tensor.zero_point},
          {"unordered", tensor.unordered}};
}

Json InputJson(const Form& form, size_t place) {
  const ShapedInput& input = form.shapes.inputs[place];
  const SentItems& items = form.items[place];
  Json json = TensorJson(input.spec);
  json["shape"] = input.dims;
  json["dynamic"] = input.dims != input.spec.dims;
  json["items"] = items.count;
  json["item_bytes"] = items.file.size_bytes() / items.count;
  json["items_per_tensor"] = input.batched ? form.shapes.batch : 1;
  json["planar"] = input.planar;
  json["reverse_channels"] = form.tables[place].reverse_channels;
  json["tables"] = Json::array();
  for (const std::string& table : form.tables[place].by_channel)
    json["tables"].push_back(absl::BytesToHexString(table));
  return json;
}

Json FormJson(const Form& form, const std::string& role, v1::Case& job_case) {
  const Model& model = *form.model;
  Json json = {
      {"name", form.name},
      {"file", Attach(role, form.sent.file, job_case)},
      {"sha256", form.sent.sha256},
      {"format", model.format == ModelFormat::kOnnx ? "onnx" : "tflite"},
      {"precision", form.precision},
      {"quantized", model.quantized},
      {"operators", model.operators},
      {"edgetpu_operators", model.edgetpu_operators},
      {"weight_files", Json::object()}};
  size_t number = 0;
  for (const auto& [name, file] : form.sent.weight_files)
    json["weight_files"][name] =
        Attach(absl::StrCat(role, "_weights", number++), file, job_case);
  for (size_t place = 0; place < form.items.size(); ++place) {
    json["inputs"].emplace_back(InputJson(form, place))["file"] = Attach(
        absl::StrCat(role, "_input", place), form.items[place].file, job_case);
  }
  for (const TensorSpec& output : model.outputs)
    json["outputs"].push_back(TensorJson(output));
  return json;
}

// Values of the output's own type are as it stores them.
Json ExpectedJson(const Array& expected, const TensorSpec& output) {
  const bool as_stored = expected.type == output.type;
  return {{"name", expected.name},
          {"output", output.name},
          {"type", expected.type->name},
          {"shape", expected.dims},
          {"scale", as_stored ? output.scale : 0},
          {"zero_point", as_stored ? output.zero_point : 0}};
}

// Equal only if the model is given the same bits.
std::string InputDigest(const Form& form) {
  Sha256 hash;
  for (const size_t place : form.InputOrder()) {
    hash.Update(absl::StrCat(form.items[place].file.sha256(),
                             form.shapes.inputs[place].planar ? "p" : "i",
                             form.tables[place].reverse_channels ? "r" : "f"));
    for (const std::string& table : form.tables[place].by_channel)
      hash.Update(table);
  }
  return hash.Finish();
}

}  // namespace

void AttachManifest(const Manifest& manifest, v1::Case& job_case,
                    PlanFiles& files) {
  const v1::Settings& settings = job_case.settings();
  Json json = {{"model", FormJson(manifest.model, "model", job_case)},
               {"batch", manifest.model.shapes.batch},
               {"input_digest", InputDigest(manifest.model)},
               {"tolerance", manifest.tolerance},
               {"scores", manifest.scores},
               {"classes", manifest.classes},
               {"background", manifest.background ? 1 : 0},
               {"class_names", manifest.class_names},
               {"evaluated", manifest.model.Count()},
               {"evaluation_s", kEvaluationShare * settings.timeout_s()},
               {"sustained", settings.energy() || settings.has_duration_s()}};
  if (manifest.reference)
    json["reference"] = FormJson(*manifest.reference, "reference", job_case);
  if (manifest.expected) {
    json["expected"] =
        ExpectedJson(*manifest.expected, manifest.model.model->outputs.front());
    Attach("reference", AddContent(manifest.expected->bytes, files), job_case);
  }
  if (!manifest.labels.empty()) {
    std::string bytes(reinterpret_cast<const char*>(manifest.labels.data()),
                      manifest.labels.size() * sizeof(int32_t));
    Attach("labels", AddContent(std::move(bytes), files), job_case);
  }
  Attach("plan",
         AddContent(json.dump(-1, ' ', false, Json::error_handler_t::replace),
                    files),
         job_case);
}

}  // namespace boardbench

#include "coordinator/plan/forms/manifest.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "common/json/writer.h"
#include "common/pki/sha256.h"

namespace boardbench::forms {
namespace {

// The rest of the timeout is left for loading, timing and the reference.
constexpr double kEvaluationShare = 0.4;

std::string Attach(const std::string& name, const v1::FileRef& file,
                   v1::Case& job_case) {
  (*job_case.mutable_files())[name] = file;
  return name;
}

void SetTensor(const networks::TensorSpec& tensor, json::JsonWriter& json) {
  json.Set("name", tensor.name)
      .Set("type", tensor.type == nullptr ? "" : tensor.type->name)
      .Set("scale", tensor.scale)
      .Set("zero_point", tensor.zero_point)
      .Set("unordered", tensor.unordered);
}

void SetInput(const Form& form, size_t place, json::JsonWriter& json) {
  const samples::ShapedInput& input = form.shapes.inputs[place];
  const SentItems& items = form.items[place];
  SetTensor(input.spec, json);
  json.Set("shape", input.dims)
      .Set("dynamic", input.dims != input.spec.dims)
      .Set("items", items.count)
      .Set("item_bytes", items.file.size_bytes() / items.count)
      .Set("items_per_tensor", input.batched ? form.shapes.batch : 1)
      .Set("planar", input.planar)
      .Set("reverse_channels", form.tables[place].reverse_channels);
  json.List("tables", [&] {
    for (const std::string& table : form.tables[place].by_channel)
      json.Add(absl::BytesToHexString(table));
  });
}

void SetForm(const Form& form, const std::string& role, v1::Case& job_case,
             json::JsonWriter& json) {
  const networks::Model& model = *form.model;
  json.Set("name", form.name)
      .Set("file", Attach(role, form.sent.file, job_case))
      .Set("sha256", form.sent.sha256)
      .Set("format", inference::FormatName(model.format))
      .Set("precision", form.precision)
      .Set("quantized", model.quantized)
      .Set("operators", model.operators)
      .Set("edgetpu_operators", model.edgetpu_operators);
  json.Set("weight_files", [&] {
    size_t number = 0;
    for (const auto& [name, file] : form.sent.weight_files)
      json.Set(name, Attach(absl::StrCat(role, "_weights", number++), file,
                            job_case));
  });
  size_t place = 0;
  json.Each("inputs", form.items, [&](const SentItems& items) {
    SetInput(form, place, json);
    json.Set("file", Attach(absl::StrCat(role, "_input", place++), items.file,
                            job_case));
  });
  json.Each("outputs", model.outputs, [&](const networks::TensorSpec& output) {
    SetTensor(output, json);
  });
}

// Values of the output's own type are as it stores them.
void SetExpected(const samples::Array& expected,
                 const networks::TensorSpec& output, json::JsonWriter& json) {
  const bool as_stored = expected.type == output.type;
  json.Set("name", expected.name)
      .Set("output", output.name)
      .Set("type", expected.type->name)
      .Set("shape", expected.dims)
      .Set("scale", as_stored ? output.scale : 0)
      .Set("zero_point", as_stored ? output.zero_point : 0);
}

// Equal only if the model is given the same bits.
std::string InputDigest(const Form& form) {
  pki::Sha256 hash;
  for (const size_t place : form.InputOrder()) {
    hash.Update(absl::StrCat(form.items[place].file.sha256(),
                             form.shapes.inputs[place].planar ? "p" : "i",
                             form.tables[place].reverse_channels ? "r" : "f"));
    for (const std::string& table : form.tables[place].by_channel)
      hash.Update(table);
  }
  return hash.Finish();
}

void SetManifest(const Manifest& manifest, v1::Case& job_case,
                 json::JsonWriter& json) {
  const v1::Settings& settings = job_case.settings();
  const Form& form = manifest.model;
  json.Set("model", [&] { SetForm(form, "model", job_case, json); })
      .Set("batch", form.shapes.batch)
      .Set("input_digest", InputDigest(form))
      .Set("tolerance", manifest.tolerance)
      .Set("scores", manifest.scores)
      .Set("classes", manifest.classes)
      .Set("background", manifest.background ? 1 : 0)
      .Set("class_names", manifest.class_names)
      .Set("evaluated", form.Count())
      .Set("evaluation_s", kEvaluationShare * settings.timeout_s())
      .Set("sustained", settings.energy() || settings.has_duration_s());
  if (manifest.reference) {
    json.Set("reference", [&] {
      SetForm(*manifest.reference, "reference", job_case, json);
    });
  }
  if (manifest.expected) {
    json.Set("expected", [&] {
      SetExpected(*manifest.expected, form.model->outputs.front(), json);
    });
  }
}

}  // namespace

void AttachManifest(const Manifest& manifest, v1::Case& job_case,
                    cases::PlanFiles& files) {
  std::string plan = json::JsonLine(
      [&](json::JsonWriter& json) { SetManifest(manifest, job_case, json); });
  if (manifest.expected) {
    Attach("reference", cases::AddContent(manifest.expected->bytes, files),
           job_case);
  }
  if (!manifest.labels.empty()) {
    std::string bytes(reinterpret_cast<const char*>(manifest.labels.data()),
                      manifest.labels.size() * sizeof(int32_t));
    Attach("labels", cases::AddContent(std::move(bytes), files), job_case);
  }
  Attach("plan", cases::AddContent(std::move(plan), files), job_case);
}

}  // namespace boardbench::forms

#include "coordinator/plan/forms/form_json.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "common/pki/sha256.h"

namespace boardbench::forms {
namespace {

void SetTensor(const networks::TensorSpec& tensor, json::JsonWriter& json) {
  json.Set("name", tensor.name)
      .Set("index", tensor.index)
      .Set("type", tensor.type != nullptr ? tensor.type->name
                   : tensor.text          ? "text"
                                          : "")
      .Set("scale", tensor.scale)
      .Set("zero_point", tensor.zero_point);
}

// Whether the check may try other values, and of what kind.
const char* KindOf(const samples::ShapedInput& input) {
  if (input.spec.steering || input.source.kind == samples::Source::Kind::kGiven)
    return "fixed";
  if (input.spec.text) return "text";
  return input.spec.is_real() ? "real" : "whole";
}

void SetInput(const Form& form, size_t place, json::JsonWriter& json) {
  const samples::ShapedInput& input = form.shapes.inputs[place];
  const SentItems& items = form.items[place];
  SetTensor(input.spec, json);
  if (const auto& image = input.image)
    json.Set("image",
             networks::Dims{image->height, image->width, image->channels});
  json.Set("kind", KindOf(input))
      .Set("shape", input.dims)
      .Set("dynamic", input.dims != input.spec.dims)
      .Set("items", items.count)
      .Set("item_bytes", items.file.size_bytes() / items.count)
      .Set("items_per_tensor", input.batched ? form.shapes.batch : 1)
      .Set("planar", input.planar);
  SetTables(form.tables[place], json);
}

}  // namespace

void SetTables(const samples::PixelTables& tables, json::JsonWriter& json) {
  json.Set("reverse_channels", tables.reverse_channels).List("tables", [&] {
    for (const std::string& table : tables.by_channel)
      json.Add(absl::BytesToHexString(table));
  });
}

std::string Attach(const std::string& name, const v1::FileRef& file,
                   v1::Case& job_case) {
  (*job_case.mutable_files())[name] = file;
  return name;
}

void SetForm(const Form& form, const std::string& role, v1::Case& job_case,
             json::JsonWriter& json) {
  const networks::Model& model = *form.model;
  json.Set("name", form.name)
      .Set("file", Attach(role, form.sent.file, job_case))
      .Set("sha256", form.sent.sha256)
      .Set("format", form.format)
      .Set("precision", form.precision)
      .Set("quantized", model.quantized)
      .Set("operators", model.operators)
      .Set("edgetpu_operators", model.edgetpu_operators)
      .Set("random_operators", model.random_operators)
      .Set("custom_operators", std::vector(model.custom_operators.begin(),
                                           model.custom_operators.end()))
      .Set("ort", model.ort)
      .Set("keeps_state", model.keeps_state)
      .Set("signature", model.signature)
      .Set("subgraph", model.subgraph)
      .Set("made_up", form.shapes.made_up);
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
    json.Set("unordered", output.unordered)
        .Set("selected_by", output.selected_by);
  });
}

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

}  // namespace boardbench::forms

#include "coordinator/plan/forms/manifest.h"

#include <utility>

#include "common/json/writer.h"
#include "coordinator/plan/forms/form_json.h"

namespace boardbench::forms {
namespace {

// The rest of the timeout is left for loading, timing and the reference.
constexpr double kEvaluationShare = 0.4;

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

void SetManifest(const Manifest& manifest, v1::Case& job_case,
                 json::JsonWriter& json) {
  const v1::Settings& settings = job_case.settings();
  const Form& form = manifest.model;
  json.Set("model", [&] { SetForm(form, "model", job_case, json); })
      .Set("batch", form.shapes.batch)
      .Set("input_digest", InputDigest(form))
      .Set("class_names", manifest.class_names)
      .Set("evaluated", manifest.truth ? manifest.truth->inputs : form.Count())
      .Set("timeout_s", settings.timeout_s())
      .Set("evaluation_s", kEvaluationShare * settings.timeout_s())
      .Set("sustained", settings.energy() || settings.has_duration_s());
  json.Each("other_ranges", manifest.other_ranges, [&](const auto& range) {
    SetTables(range.second, json.Set("normalize", range.first));
  });
  if (manifest.reference) {
    json.Set("reference", [&] {
      SetForm(*manifest.reference, "reference", job_case, json);
    });
  }
  if (manifest.head)
    json.Set("head", [&] { SetHead(*manifest.head, form, json); });
  if (manifest.truth)
    json.Set("truth", [&] { SetTruth(*manifest.truth, json); });
  if (manifest.reference_head) {
    json.Set("reference_head", [&] {
      SetHead(*manifest.reference_head, *manifest.reference, json);
    });
  }
  if (manifest.expected) {
    json.Set("expected", [&] {
      SetExpected(*manifest.expected, form.model->outputs.front(), json);
    });
  }
}

}  // namespace

ClassHead Manifest::Classifier() const {
  const auto* found = head ? std::get_if<ClassHead>(&*head) : nullptr;
  return found == nullptr ? ClassHead() : *found;
}

int64_t Manifest::RealClasses() const {
  const ClassHead classifier = Classifier();
  return classifier.classes - (classifier.background ? 1 : 0);
}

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
  if (manifest.truth) Attach("labels", manifest.truth->file, job_case);
  Attach("plan", cases::AddContent(std::move(plan), files), job_case);
}

}  // namespace boardbench::forms

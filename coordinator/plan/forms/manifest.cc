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

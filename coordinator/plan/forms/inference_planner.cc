#include "coordinator/plan/forms/inference_planner.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "coordinator/plan/forms/form.h"
#include "coordinator/plan/forms/manifest.h"
#include "coordinator/plan/forms/scoring.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/outside.h"
#include "workloads/inference/runtime.h"

namespace boardbench::forms {
namespace {

// The file that a model was compiled from; any other is its own.
os::Path Uncompiled(const os::Path& model) {
  std::string name = model.filename();
  for (const inference::RuntimeSpec& runtime : inference::AllRuntimes())
    absl::StrReplaceAll({{runtime.compiled_suffix, ""}}, &name);
  return model.parent_path() / name;
}

// The files of `model`, if it is a table by back end.
std::vector<std::string> TableFiles(const cases::SweepPoint& point) {
  std::vector<std::string> files;
  for (const suite::Sweep& sweep : point.table->sweeps) {
    if (sweep.param->name != "model") continue;
    for (const auto& [backend, values] : sweep.by_backend) {
      for (const catalog::ParamValue& value : values)
        files.push_back(value.string_value());
    }
  }
  return files;
}

// By a table's entry for it, or by a parameter that is its alone.
bool AsksForBackend(const cases::SweepPoint& point) {
  return std::ranges::any_of(
      point.table->sweeps, [&](const suite::Sweep& sweep) {
        return sweep.by_backend.contains(point.backend) ||
               sweep.param->backends == std::vector{point.backend};
      });
}

// Whether the model is in a format that only its outside runtime knows.
bool IsUnread(const cases::SweepPoint& point, const catalog::Params& params) {
  const std::string ending = inference::EndingOf(params.Text("model"));
  return catalog::IsOutsideRuntime(point.backend) && !ending.empty() &&
         std::ranges::all_of(ending, absl::ascii_isalnum) &&
         !inference::HasModelEnding(params.Text("model"));
}

// What such a model was made from, if the case says: its `reference`, else
// another file of its table. One that is not quantised has the real numbers.
std::string OriginalOf(const cases::SweepPoint& point,
                       const catalog::Params& params, FormMaker& forms) {
  const std::string& reference = params.Text("reference");
  if (!reference.empty() && !reference.ends_with(".npy")) return reference;
  std::string found;
  for (const std::string& name : TableFiles(point)) {
    if (!inference::HasModelEnding(name)) continue;
    const auto model = forms.ModelNamed(name);
    if (!model.ok() || (*model)->edgetpu_operators > 0) continue;
    if ((*model)->precision != "int8") return name;
    if (found.empty()) found = name;
  }
  return found;
}

v1::Task TaskOf(const cases::SweepPoint& point, const catalog::Params& params,
                const Manifest& manifest) {
  const Form& form = manifest.model;
  const std::vector<std::string> table = TableFiles(point);
  const os::Path first =
      Uncompiled(table.empty() ? form.name : table.front()).lexically_normal();
  v1::Task task;
  task.set_name(params.Has("task") ? params.Text("task")
                : point.table->name != point.table->workload->name
                    ? point.table->name
                    : first.stem().string());
  // A file's other signatures are other networks.
  const networks::Model& model = *form.model;
  const std::string part =
      model.signatures.size() > 1 &&
              model.signature != networks::kDefaultSignature
          ? "#" + model.signature
          : "";
  task.set_network(params.Has("network")
                       ? params.Text("network")
                       : measure::kInferredNetwork + first.string() + part);
  task.set_precision(form.precision);
  task.set_model_sha256(form.sent.sha256);
  task.set_input_shape(form.InputShapeText());
  task.set_output_shape(form.OutputShapeText());
  task.set_batch(form.shapes.batch);
  task.set_classes(manifest.RealClasses());
  task.set_source_digest(form.SourceDigest());
  return task;
}

// Where the label does not yet tell what is timed.
void NameInLabel(const Form& form, v1::Case& job_case) {
  std::string& label = *job_case.mutable_label();
  if (job_case.name() == job_case.workload() &&
      !absl::StrContains(label, " model=")) {
    label.insert(job_case.name().size(),
                 " " + os::Path(form.name).filename().string());
  }
  if (form.model->signatures.size() > 1 &&
      !absl::StrContains(label, " signature="))
    absl::StrAppend(&label, " signature=", Printable(form.model->signature));
}

v1::Work WorkOf(const catalog::Params& params, int64_t batch) {
  v1::Work work;
  // With these the rate is not 1 / time, and the adapter measures it.
  if (!params.Has("interval") && !params.Has("streams"))
    (*work.mutable_rates())["inferences_per_s"] = static_cast<double>(batch);
  if (params.Has("flops")) {
    work.set_flops(params.Real("flops") * static_cast<double>(batch));
    (*work.mutable_rates())["gflops"] = work.flops() / 1e9;
  }
  return work;
}

// For whatever needs the real numbers that the outputs stand for.
absl::Status CheckScalesKnown(const Manifest& manifest) {
  const Form& form =
      manifest.reference && manifest.reference->model->lacks_scales
          ? *manifest.reference
          : manifest.model;
  if (!form.model->lacks_scales) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      form.name,
      " does not say what its 8-bit outputs stand for, so they can be set "
      "only beside its own; convert a model whose outputs are floats"));
}

// Keeps the rows for the first batch.
absl::StatusOr<samples::Array> FitExpected(samples::Array expected,
                                           const Form& form) {
  const networks::Dims item =
      form.shapes.PlainItem(form.model->outputs.front());
  if (std::ranges::any_of(item, [](int64_t size) { return size <= 0; }))
    return expected;
  const double each = networks::ElementCount(item);
  const double rows = static_cast<double>(expected.size()) / each;
  const auto batch = static_cast<double>(form.shapes.batch);
  if (rows == batch) return expected;
  if (rows != static_cast<double>(form.items.front().available)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the reference ", expected.name, " has the shape ",
                     networks::DimsText(expected.dims),
                     ", but the model's first output has ",
                     networks::DimsText(item), " for each input"));
  }
  const size_t row_bytes = static_cast<size_t>(each) * expected.type->bytes;
  std::string bytes;
  for (int64_t row = 0; row < form.shapes.batch; ++row)
    bytes.append(expected.bytes, row % form.Count() * row_bytes, row_bytes);
  expected.bytes = std::move(bytes);
  if (rows == 1 && (expected.dims.empty() || expected.dims.front() != 1))
    expected.dims.insert(expected.dims.begin(), 1);
  expected.dims.front() = form.shapes.batch;
  return expected;
}

class InferencePlanner final : public cases::CasePlanner {
 public:
  InferencePlanner(const os::Path& directory, cases::PlanFiles& files)
      : directory_(directory),
        files_(files),
        forms_(directory, files),
        truths_(directory, files) {}

  bool Suits(const cases::SweepPoint& point) override {
    const auto name = point.params.find("model");
    if (name == point.params.end() || !TableFiles(point).empty()) return true;
    // Complete says what is wrong with a model that cannot be read.
    const absl::StatusOr<const networks::Model*> model =
        forms_.ModelNamed(name->second.string_value());
    if (!model.ok()) return true;
    const inference::RuntimeSpec& runtime =
        inference::RuntimeNamed(point.backend);
    return inference::CheckModelSuits(**model, "", runtime).ok() &&
           (AsksForBackend(point) ||
            std::ranges::count(runtime.formats, (*model)->format) > 0);
  }

  // YOLO models are trained on letterboxed pictures. Complete tells of faults.
  void AddDefaults(cases::SweepPoint& point) override {
    if (!point.params.contains("labels") || !point.params.contains("model") ||
        std::ranges::any_of(point.table->sweeps,
                            [&](const suite::Sweep& sweep) {
                              return sweep.param->name == "resize" &&
                                     !sweep.ValuesOn(point.backend).empty();
                            }))
      return;
    google::protobuf::Struct given;
    given.mutable_fields()->insert(point.params.begin(), point.params.end());
    const catalog::Params params(given);
    const auto model = ModelOf(point, params);
    if (!params.Has("input") || !model.ok() || FindFinalHead(**model, params))
      return;
    const auto drawn = truths_.FilesOf(**model, params);
    if (drawn.ok() && *drawn != nullptr && !(*drawn)->are_masks())
      point.params["resize"] = catalog::TextValue("letterbox");
  }

  absl::Status Complete(const cases::SweepPoint& point,
                        v1::Case& job_case) override {
    const catalog::Params params(job_case.params());
    const std::string& name = params.Text("model");
    ASSIGN_OR_RETURN(const networks::Model* model, ModelOf(point, params));
    const inference::RuntimeSpec& runtime =
        inference::RuntimeNamed(point.backend);
    RETURN_IF_ERROR(inference::CheckModelSuits(*model, name, runtime));
    ASSIGN_OR_RETURN(const annotations::LabelFiles* drawn,
                     truths_.FilesOf(*model, params));
    Manifest manifest;
    ASSIGN_OR_RETURN(manifest.model, IsUnread(point, params)
                                         ? forms_.MakeUnread(*model, params)
                                         : forms_.Make(name, params));
    ASSIGN_OR_RETURN(
        manifest.model.precision,
        inference::ChoosePrecision(*manifest.model.model, runtime, params));
    RETURN_IF_ERROR(ChooseReference(point, job_case.params(), manifest));
    if (params.Has("reference") || drawn != nullptr || IsUnread(point, params))
      RETURN_IF_ERROR(CheckScalesKnown(manifest));
    const samples::Labels* labels = nullptr;
    if (drawn != nullptr) {
      ASSIGN_OR_RETURN(manifest.truth,
                       truths_.Make(*drawn, manifest.model, params));
      manifest.head = manifest.truth->head;
    } else {
      ASSIGN_OR_RETURN(labels, forms_.LabelsOf(params));
      RETURN_IF_ERROR(FindClasses(*labels, params, manifest));
    }
    ChooseAgreement(params, manifest);
    ChooseOtherRanges(params, manifest);
    RETURN_IF_ERROR(CheckExpectedScores(params, manifest));

    *job_case.mutable_task() = TaskOf(point, params, manifest);
    *job_case.mutable_work() = WorkOf(params, manifest.model.shapes.batch);
    if (params.Has("calibration")) {
      ASSIGN_OR_RETURN(
          (*job_case.mutable_files())["calibration"],
          cases::AddFile(directory_ / params.Text("calibration"), files_));
    }
    AttachManifest(manifest, job_case, files_);
    NameInLabel(manifest.model, job_case);
    if (!manifest.Classifier().background)
      tasks_without_background_.insert(job_case.task().name());
    if (!manifest.labels.empty())
      labelled_.push_back(
          {&job_case, labels, std::ranges::max(manifest.labels)});
    return absl::OkStatus();
  }

  // What the labels count from depends on all the models of a task.
  absl::Status Finish(std::vector<std::string>& /*notes*/) override {
    for (const auto& [job_case, labels, highest] : labelled_) {
      const int64_t classes = job_case->task().classes();
      const bool from_one =
          labels->by_name
              ? std::ssize(labels->class_names) > classes
              : !tasks_without_background_.contains(job_case->task().name());
      auto& params = *job_case->mutable_params();
      params.mutable_fields()->insert(
          {"first_label", catalog::NumberValue(from_one ? 1 : 0)});
      const int64_t first = catalog::Params(params).Integer("first_label");
      if (highest < first + classes) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          labels->source, " has the label ", highest, ", but the classes of ",
          catalog::Params(params).Text("model"), " are ", first, " to ",
          first + classes - 1,
          "; if the labels count from another number, set `first_label`"));
    }
    return absl::OkStatus();
  }

 private:
  struct Labelled {
    v1::Case* job_case = nullptr;
    const samples::Labels* labels = nullptr;
    int32_t highest = 0;
  };

  absl::StatusOr<const networks::Model*> ModelOf(
      const cases::SweepPoint& point, const catalog::Params& params) {
    if (IsUnread(point, params))
      return forms_.ModelLike(OriginalOf(point, params, forms_), params);
    if (params.Has("weights")) {
      return absl::InvalidArgumentError(absl::StrCat(
          params.Text("model"),
          " says itself where its weights are; leave `weights` out"));
    }
    return forms_.ModelNamed(params.Text("model"));
  }

  absl::Status ChooseReference(const cases::SweepPoint& point,
                               const google::protobuf::Struct& values,
                               Manifest& manifest) {
    const catalog::Params params(values);
    const Form& form = manifest.model;
    if (params.Has("reference")) return ReadReference(values, manifest);
    if (IsUnread(point, params)) {
      const std::string original = OriginalOf(point, params, forms_);
      if (original.empty()) return absl::OkStatus();
      ASSIGN_OR_RETURN(manifest.reference, forms_.Make(original, params));
      return absl::OkStatus();
    }
    if (inference::RuntimeNamed(point.backend).compiled_suffix.empty()) {
      manifest.reference = form;
      manifest.reference->precision = form.model->precision;
      return absl::OkStatus();
    }
    std::vector<std::string> twins = TableFiles(point);
    twins.insert(twins.begin(), Uncompiled(form.name));
    for (const std::string& name : twins) {
      const absl::StatusOr<const networks::Model*> model =
          forms_.ModelNamed(name);
      if (!model.ok() ||
          !inference::CheckModelSuits(
               **model, name, inference::PlainRuntime(form.model->format))
               .ok() ||
          (*model)->precision != "int8")
        continue;
      absl::StatusOr<Form> twin = forms_.Make(name, params);
      if (!twin.ok() || twin->InputShapeText() != form.InputShapeText())
        continue;
      manifest.reference = *std::move(twin);
      break;
    }
    return absl::OkStatus();
  }

  absl::Status ReadReference(google::protobuf::Struct own, Manifest& manifest) {
    const std::string name = catalog::Params(own).Text("reference");
    if (name.ends_with(".npy")) {
      ASSIGN_OR_RETURN(samples::Array expected,
                       samples::ReadArray(directory_ / name, name));
      ASSIGN_OR_RETURN(manifest.expected,
                       FitExpected(std::move(expected), manifest.model));
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const networks::Model* model, forms_.ModelNamed(name));
    // The other format may have the other layout, and other names.
    if (model->format != manifest.model.model->format) {
      for (const char* key : {"layout", "signature", "sizes"})
        own.mutable_fields()->erase(key);
    }
    RETURN_IF_ERROR(inference::CheckModelSuits(
        *model, name, inference::PlainRuntime(model->format)));
    ASSIGN_OR_RETURN(Form reference, forms_.Make(name, catalog::Params(own)));
    if (reference.InputShapeText() != manifest.model.InputShapeText() ||
        reference.shapes.batch != manifest.model.shapes.batch) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the reference ", name, " takes ", reference.shapes.batch, " of ",
          reference.InputShapeText(), ", but the model takes ",
          manifest.model.shapes.batch, " of ",
          manifest.model.InputShapeText()));
    }
    if (!samples::AsksToNormalize(catalog::Params(own)))
      reference.TakeValuesOf(manifest.model);
    manifest.reference = std::move(reference);
    return absl::OkStatus();
  }

  os::Path directory_;
  cases::PlanFiles& files_;
  FormMaker forms_;
  TruthMaker truths_;
  std::set<std::string> tasks_without_background_;
  std::vector<Labelled> labelled_;
};

}  // namespace

std::unique_ptr<cases::CasePlanner> MakeInferencePlanner(
    const os::Path& directory, cases::PlanFiles& files) {
  return std::make_unique<InferencePlanner>(directory, files);
}

}  // namespace boardbench::forms

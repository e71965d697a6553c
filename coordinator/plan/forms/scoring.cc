#include "coordinator/plan/forms/scoring.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/catalog/scores.h"

namespace boardbench::forms {
namespace {

catalog::Answer AnswerOf(const Head& head) {
  return std::holds_alternative<ClassHead>(head)  ? catalog::Answer::kClass
         : std::holds_alternative<MaskHead>(head) ? catalog::Answer::kMask
                                                  : catalog::Answer::kBoxes;
}

const char* NeedOf(const catalog::ScoreSpec& score) {
  if (score.of_reference) {
    return "such a model and another form of it; give `input` and `reference`, "
           "and no `labels`";
  }
  switch (score.answer) {
    case catalog::Answer::kClass:
      return "a class for each input; give `input` and `labels`";
    case catalog::Answer::kBoxes:
      return "a detector and each image's boxes; give `input` and `labels`";
    case catalog::Answer::kMask:
      break;
  }
  return "a segmenter and each image's mask; give `input` and `labels`";
}

// The labels as places in the model's own list, if that has them all.
std::optional<samples::Labels> InOwnOrder(const samples::Labels& labels,
                                          const ClassHead& head,
                                          const catalog::Params& params) {
  if (head.choice == nullptr || head.background || params.Has("first_label") ||
      (!labels.by_name && !labels.class_names.empty()))
    return std::nullopt;
  samples::Labels own{.source = labels.source,
                      .class_names = head.choice->classes};
  std::map<std::string, int32_t> places;
  for (const std::string& name : own.class_names)
    places.emplace(name, places.size());
  for (const int32_t label : labels.of_inputs) {
    const auto place = places.find(labels.by_name ? labels.class_names[label]
                                                  : absl::StrCat(label));
    if (place == places.end()) return std::nullopt;
    own.of_inputs.push_back(place->second);
  }
  return own;
}

}  // namespace

absl::Status FindClasses(const samples::Labels& given,
                         const catalog::Params& params, Manifest& manifest) {
  const Form& form = manifest.model;
  if (params.Has("class_names")) {
    return absl::InvalidArgumentError(
        "`class_names` needs boxes as `labels`; a classifier's names go in "
        "`labels` itself");
  }
  const std::optional<ClassHead> head =
      FindClassHead(form, params, !given.of_inputs.empty());
  if (!head) {
    manifest.head = FindHead(form, params);
    if (!params.Has("labels")) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        "`labels` needs a model with a score for each class, and ", form.name,
        " gives ", form.OutputShapeText(),
        "; export a classifier with a list of two or more scores, give a COCO "
        "file or a folder "
        "of YOLO's text files or of masks, or leave `labels` out"));
  }
  manifest.head = head;
  const std::optional<samples::Labels> own = InOwnOrder(given, *head, params);
  const samples::Labels& labels = own ? *own : given;

  const int64_t real = manifest.RealClasses();
  const int64_t extra = std::ssize(labels.class_names) - real;
  if (extra == 0 || extra == 1) {
    manifest.class_names.assign(labels.class_names.begin() + extra,
                                labels.class_names.end());
  } else if (!labels.class_names.empty()) {
    // Subfolders that are not this model's classes are only subfolders.
    if (!params.Has("labels")) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(labels.source, " names ", labels.class_names.size(),
                     " classes, but ", form.name, " has ", head->classes,
                     "; give a name for each class, or each input's class, "
                     "which if it is a name needs the heading \"label\""));
  }
  if (labels.of_inputs.empty()) return absl::OkStatus();
  if (params.Text("input") == "random")
    return absl::InvalidArgumentError(
        "random input has no classes; give `input` too, or leave `labels` out");
  const size_t inputs =
      std::ranges::max(form.items, {}, &SentItems::available).available;
  if (labels.of_inputs.size() != inputs) {
    return absl::InvalidArgumentError(absl::StrCat(
        labels.source, " has ", Count(labels.of_inputs.size(), "label"),
        ", but ", params.Text("input"), " has ", Count(inputs, "input"),
        labels.of_inputs.size() == inputs + 1
            ? "; if its first line is a heading, as pandas writes, call that "
              "\"label\""
            : "; give the two of one set"));
  }
  manifest.labels = labels.of_inputs;
  manifest.labels.resize(form.Count());
  return absl::OkStatus();
}

void ChooseAgreement(const catalog::Params& params, Manifest& manifest) {
  if (!manifest.head || !manifest.reference || manifest.IsLabelled() ||
      params.Text("input") == "random")
    return;
  const Form& form = manifest.model;
  const Form& reference = *manifest.reference;
  if (reference.precision == form.precision &&
      (!params.Has("reference") || reference.sent.sha256 == form.sent.sha256))
    return;
  const std::optional<Head> head = FindHead(reference, params);
  if (head && AnswerOf(*head) == AnswerOf(*manifest.head))
    manifest.reference_head = head;
}

void ChooseOtherRanges(const catalog::Params& params, Manifest& manifest) {
  const Form& form = manifest.model;
  // Every YOLO takes 0 to 1.
  if (manifest.IsLabelled() && form.items.size() == 1 &&
      form.items.front().are_pixels &&
      !std::holds_alternative<YoloHead>(*manifest.head))
    manifest.other_ranges = samples::OtherRanges(form.shapes.inputs[0], params);
}

absl::Status CheckExpectedScores(const catalog::Params& params,
                                 const Manifest& manifest) {
  for (const catalog::ScoreSpec& score : catalog::kScores) {
    if (!params.Find("expect").struct_value().fields().contains(score.name))
      continue;
    const bool has_truth = score.of_reference
                               ? manifest.reference_head.has_value()
                               : manifest.IsLabelled();
    if (has_truth && AnswerOf(*manifest.head) == score.answer) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "`expect` names ", score.name, ", which needs ", NeedOf(score)));
  }
  return absl::OkStatus();
}

}  // namespace boardbench::forms

#include "coordinator/plan/forms/classes.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

// TensorFlow's ImageNet models put a background before the 1,000 classes.
constexpr int64_t kImageNetWithBackground = 1001;

// Null if there is none, or if several could be and nothing depends on it.
const TensorSpec* FindScores(const Form& form, bool labelled) {
  std::vector<const TensorSpec*> found;
  for (const TensorSpec& output : form.model->outputs) {
    if (output.unordered) return nullptr;
    const Dims item = form.shapes.PlainItem(output);
    if (output.type != nullptr &&
        (output.type->is_float() || output.type->bytes == 1 ||
         output.scale > 0) &&
        item.size() == 1 && item[0] > 1 && item[0] <= INT32_MAX) {
      found.push_back(&output);
    }
  }
  return found.size() == 1 || (labelled && !found.empty()) ? found.front()
                                                           : nullptr;
}

}  // namespace

absl::Status FindClasses(const Labels& labels, const Params& params,
                         Manifest& manifest) {
  const Form& form = manifest.model;
  const TensorSpec* scores = FindScores(form, !labels.of_inputs.empty());
  if (scores == nullptr) {
    if (!params.Has("labels")) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        "`labels` needs a model with a score for each class, and ", form.name,
        " gives ", form.OutputShapeText(), "; leave `labels` out"));
  }
  manifest.scores = scores->name;
  manifest.classes = form.shapes.PlainItem(*scores).front();
  manifest.background = params.Text("background") == "first" ||
                        (params.Text("background") == "auto" &&
                         manifest.classes == kImageNetWithBackground);

  const int64_t real = manifest.classes - (manifest.background ? 1 : 0);
  const int64_t extra = std::ssize(labels.class_names) - real;
  if (extra == 0 || extra == 1) {
    manifest.class_names.assign(labels.class_names.begin() + extra,
                                labels.class_names.end());
  } else if (!labels.class_names.empty()) {
    // Subfolders that are not this model's classes are only subfolders.
    if (!params.Has("labels")) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        labels.source, " names ", labels.class_names.size(), " classes, but ",
        form.name, " has ", manifest.classes,
        "; give a name for each class, or a class number for each input"));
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

}  // namespace boardbench

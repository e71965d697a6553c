#include "coordinator/plan/forms/truth.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::forms {
namespace {

using annotations::kIgnoredLabel;

size_t PictureCount(const Form& form) {
  return form.items[PictureInput(form) - form.shapes.inputs.data()].count;
}

// Starts an input's record.
void SetPlace(const samples::ImageSize& size, const samples::Window& window,
              json::JsonWriter& json) {
  json.Set("height", size.height)
      .Set("width", size.width)
      .Set("window",
           std::array{window.top, window.left, window.height, window.width});
}

std::string BoxesRecord(const annotations::LabelledPicture& picture,
                        const samples::Window& window) {
  return json::JsonLine([&](json::JsonWriter& json) {
           SetPlace(picture.size, window, json);
           json.Set("rank", picture.rank).List("boxes", [&] {
             for (const annotations::Box& box : picture.boxes) {
               json.Add(std::array{static_cast<double>(box.label), box.left,
                                   box.top, box.width, box.height,
                                   box.crowd ? 1.0 : 0.0});
             }
           });
         }) +
         "\n";
}

absl::StatusOr<std::string> MaskRecord(const annotations::Mask& mask,
                                       const samples::Window& window) {
  uLongf size = compressBound(mask.labels.size());
  std::string deflated(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(deflated.data()), &size,
                reinterpret_cast<const Bytef*>(mask.labels.data()),
                mask.labels.size(), Z_BEST_SPEED) != Z_OK)
    return absl::ResourceExhaustedError("there is no memory for a mask");
  deflated.resize(size);
  return json::JsonLine([&](json::JsonWriter& json) {
           SetPlace(mask.size, window, json);
           json.Set("bytes", deflated.size());
         }) +
         "\n" + deflated;
}

absl::Status NoHeadFor(const Form& form, const catalog::Params& params,
                       bool masks) {
  return absl::InvalidArgumentError(absl::StrCat(
      params.Text("labels"), " has ", masks ? "masks" : "boxes", ", but ",
      form.name, " takes ", form.InputShapeText(), " and gives ",
      form.OutputShapeText(), ", which is not ",
      masks
          ? "a class or its scores for each pixel of one image"
          : "an SSD's boxes, classes and scores or one YOLO head for one image",
      "; export it so, or leave `labels` out"));
}

// `found` has each label with the first input whose mask has it.
absl::StatusOr<std::vector<int>> MaskClasses(
    const std::map<int, size_t>& found, const MaskHead& head,
    const annotations::LabelFiles& labels, const Form& form,
    const catalog::Params& params) {
  std::vector<int> classes(kIgnoredLabel + 1, kIgnoredLabel);
  const int64_t first =
      params.Has("first_label") ? params.Integer("first_label") : 0;
  // Black and white, where ignoring white would leave nothing to find.
  if (head.channels <= 2 && found.contains(kIgnoredLabel) &&
      found.size() == 1 + found.count(0)) {
    classes[0] = 0;
    classes[kIgnoredLabel] = 1;
    return classes;
  }
  // One channel holds the class itself, which may be any.
  const int64_t count = head.channels == 1 ? kIgnoredLabel : head.channels;
  bool any = false;
  for (const auto& [label, place] : found) {
    if (label == kIgnoredLabel || label < first) continue;
    if (label - first >= count) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the mask ", Printable(labels.FileOf(place).string()),
          " has the label ", label, ", but the classes of ", form.name, " are ",
          first, " to ", first + count - 1,
          "; save class numbers and 255 for what is ignored, or if the labels "
          "count from another number, set `first_label`"));
    }
    classes[label] = static_cast<int>(label - first);
    any = true;
  }
  if (any) return classes;
  return absl::InvalidArgumentError(absl::StrCat(
      "every pixel of ", params.Text("labels"),
      " is ignored, being 255 or below `first_label`; save class numbers"));
}

// The same, were the model's background to be judged otherwise.
annotations::Numbering WithOtherBackground(annotations::Numbering numbering,
                                           bool has_background) {
  absl::StrAppend(&numbering.setting, " and background = \"",
                  has_background ? "none" : "first", "\"");
  for (auto& [label, own] : numbering.classes) own += has_background ? -1 : 1;
  return numbering;
}

}  // namespace

TruthMaker::TruthMaker(os::Path directory, cases::PlanFiles& files)
    : directory_(std::move(directory)), files_(files) {}

absl::StatusOr<const annotations::LabelFiles*> TruthMaker::FilesOf(
    const networks::Model& model, const catalog::Params& params) {
  const std::string& name = params.Text("labels");
  const std::string& input = params.Text("input");
  if (name.empty() || !annotations::LabelFiles::AreAt(directory_ / name,
                                                      MayDetect(model, params)))
    return nullptr;
  if (!sets_.contains(input)) {
    ASSIGN_OR_RETURN(samples::InputSet set,
                     samples::OpenInputSet(directory_, input));
    sets_.emplace(input, std::move(set));
  }
  const std::string key = input + "\n" + name;
  if (!found_.contains(key)) {
    ASSIGN_OR_RETURN(
        annotations::LabelFiles found,
        annotations::LabelFiles::Find(directory_, name, sets_.at(input)));
    found_.emplace(key, std::move(found));
  }
  return &found_.at(key);
}

absl::StatusOr<const TruthMaker::Sent*> TruthMaker::Send(
    const annotations::LabelFiles& labels, const Form& form,
    const catalog::Params& params) {
  const std::string key =
      absl::StrCat(params.Text("input"), "\n", params.Text("labels"), "\n",
                   params.Text("resize"), " ", form.InputShapeText(), " ",
                   PictureCount(form));
  if (sent_.contains(key)) return &sent_.at(key);
  const auto window = [&](const samples::ImageSize& size) {
    return samples::WindowOf(size, *PictureInput(form)->image, FitOf(params));
  };
  Sent sent;
  cases::Spool spool;
  if (labels.are_masks()) {
    for (size_t place = 0; place < PictureCount(form); ++place) {
      ASSIGN_OR_RETURN(const annotations::Mask mask, labels.ReadMask(place));
      for (const int label : mask.DistinctLabels())
        sent.mask_labels.emplace(label, place);
      ASSIGN_OR_RETURN(const std::string record,
                       MaskRecord(mask, window(mask.size)));
      RETURN_IF_ERROR(spool.Append(record));
    }
  } else {
    ASSIGN_OR_RETURN(sent.boxes, labels.ReadBoxes(PictureCount(form)));
    for (const annotations::LabelledPicture& picture : sent.boxes.pictures)
      RETURN_IF_ERROR(spool.Append(BoxesRecord(picture, window(picture.size))));
  }
  sent.file = std::move(spool).AddTo(files_);
  return &sent_.emplace(key, std::move(sent)).first->second;
}

absl::StatusOr<Truth> TruthMaker::FitBoxes(
    const Sent& sent, const Form& form, const catalog::Params& params) const {
  Truth truth{
      .file = sent.file,
      .inputs = PictureCount(form),
      .numbering_given = params.Has("first_label") || params.Has("class_names"),
      .label_names = sent.boxes.names};
  annotations::DetectorClasses detector{form.name};
  const std::optional<FinalHead> final = FindFinalHead(*form.model, params);
  if (final) {
    truth.head = *final;
    detector.count = form.model->scored_classes;
    detector.count_is_rough = true;
  } else if (const auto yolo =
                 FindYoloHead(form, std::ssize(sent.boxes.names))) {
    truth.head = *yolo;
    detector.count = yolo->Classes();
    detector.counts_without_gaps = true;
  } else {
    return NoHeadFor(form, params, /*masks=*/false);
  }
  ASSIGN_OR_RETURN(
      truth.numberings.emplace_back(),
      annotations::ChooseNumbering(sent.boxes, detector, params, directory_));
  const std::vector<annotations::Numbering> usual =
      annotations::UsualNumberings(sent.boxes, detector);
  truth.numberings.insert(truth.numberings.end(), usual.begin(), usual.end());
  for (size_t i = 0; final && i <= usual.size(); ++i) {
    truth.numberings.push_back(
        WithOtherBackground(truth.numberings[i], final->background));
  }
  return truth;
}

absl::StatusOr<Truth> TruthMaker::Make(const annotations::LabelFiles& labels,
                                       const Form& form,
                                       const catalog::Params& params) {
  const std::optional<MaskHead> mask = FindMaskHead(form);
  if (PictureInput(form) == nullptr ||
      (labels.are_masks() ? !mask : !MayDetect(*form.model, params)))
    return NoHeadFor(form, params, labels.are_masks());
  if (FitOf(params) == samples::Fit::kCrop) {
    return absl::InvalidArgumentError(
        "a crop hides part of what is labelled; set `resize` to \"stretch\" or "
        "\"letterbox\"");
  }
  ASSIGN_OR_RETURN(const Sent* sent, Send(labels, form, params));
  if (!labels.are_masks()) return FitBoxes(*sent, form, params);
  Truth truth{.head = *mask,
              .file = sent->file,
              .inputs = PictureCount(form),
              .numbering_given = params.Has("first_label")};
  ASSIGN_OR_RETURN(truth.mask_classes,
                   MaskClasses(sent->mask_labels, *mask, labels, form, params));
  return truth;
}

void SetTruth(const Truth& truth, json::JsonWriter& json) {
  json.Set("numbering_given", truth.numbering_given)
      .SetAny("mask_classes", truth.mask_classes);
  if (truth.numberings.empty()) return;
  json.Each("labels", truth.numberings.front().classes, [&](const auto& entry) {
    const auto name = truth.label_names.find(entry.first);
    json.Set("label", entry.first)
        .Set("name", name == truth.label_names.end() ? absl::StrCat(entry.first)
                                                     : Printable(name->second));
  });
  json.Each("numberings", truth.numberings, [&](const auto& numbering) {
    json.Set("setting", numbering.setting).List("classes", [&] {
      for (const auto& [label, own] : numbering.classes) json.Add(own);
    });
  });
}

}  // namespace boardbench::forms

#include "coordinator/plan/forms/head.h"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace boardbench::forms {
namespace {

using Outputs = std::vector<const networks::TensorSpec*>;

// TensorFlow's ImageNet models put a background before the 1,000 classes.
constexpr int64_t kImageNetWithBackground = 1001;
constexpr int64_t kBoxFields = 4;
constexpr int64_t kMostMaskClasses = 255;

bool HasBackground(const catalog::Params& params, bool by_custom) {
  const std::string& said = params.Text("background");
  return said == "auto" ? by_custom : said == "first";
}

// Noise shows nothing to find.
bool ShowsPictures(const Form& form, const catalog::Params& params) {
  return PictureInput(form) != nullptr && params.Text("input") != "random";
}

bool NameHas(const networks::TensorSpec& output, const char* word) {
  return absl::StrContains(absl::AsciiStrToLower(output.name), word);
}

// Each of these finds the boxes, the classes, the scores and perhaps their
// count, or nothing.
Outputs ByNames(const networks::Model& model,
                std::initializer_list<std::string> names) {
  Outputs found;
  for (const std::string& name : names) {
    const auto output =
        std::ranges::find_if(model.outputs, [&](const auto& each) {
          return each.name == name || each.name == name + ":0";
        });
    if (output == model.outputs.end()) return {};
    found.push_back(&*output);
  }
  return found;
}

// LiteRT's own operator leaves the shapes open.
Outputs ByLiteRtOrder(const networks::Model& model) {
  const std::vector<networks::TensorSpec>& all = model.outputs;
  if (model.format != inference::kLiteRt || all.size() != 4 ||
      !all[1].unordered ||
      std::ranges::count_if(all, &networks::TensorSpec::unordered) != 2)
    return {};
  if (all[0].unordered) return {all.data(), &all[1], &all[2], &all[3]};
  return all[3].unordered ? Outputs{&all[1], &all[3], all.data(), &all[2]}
                          : Outputs{};
}

Outputs ByShapes(const networks::Model& model) {
  Outputs boxes;
  Outputs lists;
  Outputs counts;
  for (const networks::TensorSpec& output : model.outputs) {
    if (output.type == nullptr) return {};
    if (output.dims.size() >= 2 && output.dims.back() == kBoxFields &&
        (boxes.empty() || output.dims.size() > boxes.front()->dims.size()))
      boxes = {&output};
  }
  if (boxes.empty() || boxes.front()->dims.size() > 3) return {};
  const size_t rank = boxes.front()->dims.size() - 1;
  const int64_t length = boxes.front()->dims[rank - 1];
  for (const networks::TensorSpec& output : model.outputs) {
    if (&output == boxes.front()) continue;
    const networks::Dims& dims = output.dims;
    if (dims.size() == rank && (dims.back() == length || dims.back() <= 0)) {
      lists.push_back(&output);
    } else if (dims.size() <= 1 || (dims.size() == 2 && dims.back() == 1)) {
      counts.push_back(&output);
    } else {
      return {};
    }
  }
  if (lists.size() != 2 || counts.size() > 1) return {};
  // Unless the types or names tell, the order is TensorFlow 1's or 2's.
  const auto likeness_to_classes = [](const networks::TensorSpec* list) {
    return 2 * !list->is_real() - NameHas(*list, "score") +
           (NameHas(*list, "class") || NameHas(*list, "label"));
  };
  const int lead =
      likeness_to_classes(lists[0]) - likeness_to_classes(lists[1]);
  if (lead < 0 || (lead == 0 && lists[0] < boxes.front()))
    std::swap(lists[0], lists[1]);
  boxes.insert(boxes.end(), lists.begin(), lists.end());
  boxes.insert(boxes.end(), counts.begin(), counts.end());
  return boxes;
}

// Null unless it is alone, or followed by YOLOv5's own grids.
const networks::TensorSpec* CandidatesOf(const networks::Model& model) {
  if (model.outputs.empty()) return nullptr;
  const networks::TensorSpec& first = model.outputs.front();
  const bool fits =
      first.is_real() && first.dims.size() == 3 && first.dims[1] != 1 &&
      first.dims[2] != 1 &&
      std::all_of(model.outputs.begin() + 1, model.outputs.end(),
                  [](const auto& other) { return other.dims.size() == 5; });
  return fits ? &first : nullptr;
}

// Whether a pyramid of grids over the picture has so many cells.
bool IsCellCount(int64_t count, const samples::ImageSize& picture) {
  for (int64_t finest = 4; finest <= 32; finest *= 2) {
    int64_t cells = 0;
    for (int64_t stride = finest; stride <= 64; stride *= 2) {
      cells += ((picture.height + stride - 1) / stride) *
               ((picture.width + stride - 1) / stride);
      if (cells == count) return true;
    }
  }
  return false;
}

// Whether a map of these sizes could lie over the picture.
bool Covers(int64_t height, int64_t width, const samples::ImageSize& picture,
            int64_t coarsest) {
  if (height <= 0 || width <= 0) return height <= 0 && width <= 0;
  return height > 1 && width > 1 && height <= picture.height &&
         (height + 1) * coarsest > picture.height &&
         std::abs(height * picture.width - width * picture.height) <
             std::max(picture.height, picture.width);
}

std::optional<MaskHead> AsMaskHead(const networks::TensorSpec& output,
                                   const samples::ImageSize& picture,
                                   bool planar_input, int64_t coarsest) {
  const networks::Dims& dims = output.dims;
  if (output.type == nullptr) return std::nullopt;
  if ((dims.size() == 2 || dims.size() == 3) &&
      Covers(dims[dims.size() - 2], dims.back(), picture, coarsest))
    return MaskHead{output.name};
  if (dims.size() != 4) return std::nullopt;
  const auto are_classes = [](int64_t size) {
    return size >= 1 && size <= kMostMaskClasses;
  };
  const bool first =
      are_classes(dims[1]) && Covers(dims[2], dims[3], picture, coarsest);
  const bool last =
      are_classes(dims[3]) && Covers(dims[1], dims[2], picture, coarsest);
  if (!first && !last) return std::nullopt;
  const bool planar = first && (!last || planar_input);
  return MaskHead{output.name, dims[planar ? 1 : 3], planar};
}

void SetKeys(const ClassHead& head, json::JsonWriter& json) {
  json.Set("kind", "classes")
      .Set("output", head.output)
      .Set("classes", head.classes)
      .Set("background", head.background ? 1 : 0);
  if (head.choice != nullptr)
    json.Set(head.choice->text ? "names" : "numbers", head.choice->classes);
}

void SetKeys(const FinalHead& head, json::JsonWriter& json) {
  json.Set("kind", "final")
      .Set("boxes", head.boxes)
      .Set("classes", head.classes)
      .Set("scores", head.scores)
      .Set("count", head.count)
      .Set("y_first", head.y_first)
      .Set("background", head.background ? 1 : 0);
}

void SetKeys(const YoloHead& head, json::JsonWriter& json) {
  json.Set("kind", head.fields == YoloHead::Fields::kChosen ? "chosen" : "yolo")
      .Set("output", head.output)
      .Set("objectness", head.fields == YoloHead::Fields::kObjectness)
      .Set("transposed", head.transposed)
      .Set("fields", head.field_count);
}

void SetKeys(const MaskHead& head, json::JsonWriter& json) {
  json.Set("kind", "mask")
      .Set("output", head.output)
      .Set("channels", head.channels)
      .Set("planar", head.planar);
}

}  // namespace

const samples::ShapedInput* PictureInput(const Form& form) {
  const std::vector<samples::ShapedInput>& inputs = form.shapes.inputs;
  const auto input = std::ranges::find_if(inputs, [&](const auto& each) {
    return inputs.size() == 1 ||
           each.source.kind == samples::Source::Kind::kImages;
  });
  return input != inputs.end() && input->image && input->image->channels <= 4 &&
                 input->Item().size() == 3
             ? &*input
             : nullptr;
}

int64_t YoloHead::Classes() const {
  if (fields == Fields::kChosen) return 0;
  return field_count - kBoxFields - (fields == Fields::kObjectness ? 1 : 0);
}

std::optional<ClassHead> FindClassHead(const Form& form,
                                       const catalog::Params& params,
                                       bool labelled) {
  // A detector's scores are a list too.
  if (!labelled && ShowsPictures(form, params) &&
      FindFinalHead(*form.model, params))
    return std::nullopt;
  // Its scores need not agree: a support vector machine's are the other way up.
  for (const networks::TensorSpec& output : form.model->outputs) {
    if (!output.classes.empty()) {
      return ClassHead{output.name, std::ssize(output.classes),
                       HasBackground(params, false), &output};
    }
  }
  Outputs found;
  for (const networks::TensorSpec& output : form.model->outputs) {
    if (output.unordered) return std::nullopt;
    const networks::Dims item = form.shapes.PlainItem(output);
    if (output.type != nullptr &&
        (output.is_real() || output.type->bytes == 1) && item.size() == 1 &&
        item[0] > 1 && item[0] <= INT32_MAX) {
      found.push_back(&output);
    }
  }
  if (found.empty() || (found.size() > 1 && !labelled)) return std::nullopt;
  const int64_t classes = form.shapes.PlainItem(*found.front()).front();
  return ClassHead{found.front()->name, classes,
                   HasBackground(params, classes == kImageNetWithBackground)};
}

std::optional<FinalHead> FindFinalHead(const networks::Model& model,
                                       const catalog::Params& params) {
  Outputs found = ByNames(model, {"detection_boxes", "detection_classes",
                                  "detection_scores", "num_detections"});
  // A saved model counts from 1, and LiteRT's operator from 0.
  const bool is_saved_model =
      !found.empty() && model.format != inference::kLiteRt;
  if (found.empty()) {
    const std::string step = "TFLite_Detection_PostProcess";
    found = ByNames(model, {step, step + ":1", step + ":2", step + ":3"});
  }
  if (found.empty()) found = ByLiteRtOrder(model);
  if (found.empty()) found = ByShapes(model);
  if (found.empty()) return std::nullopt;
  const bool counted = found.size() == 4;
  // PyTorch's classes are integers, and count from 1 unless TensorRT's
  // plugin, which adds their count, chose them.
  const bool from_pytorch = !is_saved_model && !found[1]->is_real();
  return FinalHead{
      .boxes = found[0]->name,
      .classes = found[1]->name,
      .scores = found[2]->name,
      .count = counted ? found[3]->name : "",
      .y_first = params.Has("corners") ? params.Text("corners") == "yx"
                                       : !from_pytorch,
      .background =
          HasBackground(params, is_saved_model || (from_pytorch && !counted))};
}

std::optional<YoloHead> FindYoloHead(const Form& form, int64_t classes) {
  using enum YoloHead::Fields;
  constexpr int64_t kAnchors = 3;
  constexpr int64_t kCocoWithObjectness = 85;
  const networks::TensorSpec* output = CandidatesOf(*form.model);
  const samples::ShapedInput* input = PictureInput(form);
  if (output == nullptr || input == nullptr) return std::nullopt;
  const auto one_a_cell = [&](int64_t size) {
    return IsCellCount(size, *input->image);
  };
  const auto anchored = [&](int64_t size) {
    return size % kAnchors == 0 && one_a_cell(size / kAnchors);
  };
  const auto likeness_to_fields = [&](int64_t size) {
    if (size <= kBoxFields) return -9;
    return 2 * (classes > 0 && (size - classes) / 2 == kBoxFields / 2) -
           (one_a_cell(size) || anchored(size));
  };
  const int64_t rows = output->dims[1];
  const int64_t columns = output->dims[2];
  const int lead = likeness_to_fields(rows) - likeness_to_fields(columns);
  YoloHead head{.output = output->name,
                .transposed = lead == 0 ? rows < columns : lead > 0};
  head.field_count = head.transposed ? rows : columns;
  const int64_t candidates = head.transposed ? columns : rows;
  if (head.field_count <= kBoxFields) return std::nullopt;
  // Converters transpose, but only models with anchors have objectness, and a
  // few that keep YOLOv5's form.
  const bool keeps_form =
      head.field_count == kCocoWithObjectness ||
      (classes > 0 && head.field_count == classes + kBoxFields + 1);
  const bool objectness =
      head.transposed
          ? anchored(candidates) && !one_a_cell(candidates) && keeps_form
          : !one_a_cell(candidates) || anchored(candidates) || keeps_form;
  if (objectness && head.field_count > kBoxFields + 1)
    head.fields = kObjectness;
  if (!head.transposed && head.field_count == 6 && candidates == 300)
    head.fields = kChosen;
  return head;
}

std::optional<MaskHead> FindMaskHead(const Form& form, int64_t coarsest) {
  const samples::ShapedInput* input = PictureInput(form);
  if (input == nullptr) return std::nullopt;
  for (const networks::TensorSpec& output : form.model->outputs) {
    if (auto head = AsMaskHead(output, *input->image, input->planar, coarsest))
      return head;
  }
  return std::nullopt;
}

std::optional<Head> FindHead(const Form& form, const catalog::Params& params) {
  if (auto head = FindClassHead(form, params, /*labelled=*/false)) return head;
  if (!ShowsPictures(form, params)) return std::nullopt;
  if (auto head = FindFinalHead(*form.model, params)) return head;
  // More outputs than a main and an auxiliary one are a detector's grids, and
  // so is a coarse one.
  if (auto head = FindMaskHead(form, /*coarsest=*/8);
      head && form.model->outputs.size() <= 2)
    return head;
  return FindYoloHead(form, 0);
}

bool MayDetect(const networks::Model& model, const catalog::Params& params) {
  return CandidatesOf(model) != nullptr || FindFinalHead(model, params);
}

void SetHead(const Head& head, const Form& form, json::JsonWriter& json) {
  std::visit([&](const auto& one) { SetKeys(one, json); }, head);
  if (const samples::ShapedInput* input = PictureInput(form))
    json.Set("height", input->image->height).Set("width", input->image->width);
}

}  // namespace boardbench::forms

// The boxes and masks that models are scored against.

#include <string>
#include <vector>

#include "coordinator/inputs/annotations/class_names.h"
#include "coordinator/inputs/annotations/coco_json.h"
#include "coordinator/inputs/annotations/mask.h"
#include "coordinator/inputs/annotations/numbering.h"
#include "coordinator/inputs/annotations/yolo_text.h"
#include "tests/fuzz/target.h"
#include "tests/support/png_file.h"

namespace boardbench {
namespace {

std::vector<std::string> CocoSamples() {
  return {
      R"({"images": [{"id": 1, "file_name": "a.jpg", "width": 6, "height": 8}],
    "categories": [{"id": 0, "name": "background"}, {"id": 3, "name": "car"}],
    "annotations": [{"image_id": 1, "category_id": 3, "bbox": [1, 2, 3, 4], "iscrowd": 0}]})"};
}

bool CheckCoco(const std::string& bytes) {
  const absl::StatusOr<annotations::BoxLabels> labels =
      annotations::ParseCocoJson(bytes, "boxes", {{"a.jpg", {6, 8, 3}, 6}});
  if (!AcceptedOrExplained(labels.status())) return false;
  Require(labels->pictures.size() == 1, "each picture has its boxes");
  for (const annotations::Numbering& numbering :
       annotations::UsualNumberings(*labels, {"model", 80})) {
    for (const annotations::Box& box : labels->pictures[0].boxes) {
      const int64_t own = numbering.classes.at(box.label);
      Require(own >= 0 && own < 80, "a label is one of the model's classes");
    }
  }
  return true;
}

std::vector<std::string> YoloTextSamples() {
  return {"0 0.5 0.5 0.2 0.3\r\n7 0 0 1 0 1 1\r\n"};
}

bool CheckYoloText(const std::string& bytes) {
  const absl::StatusOr<std::vector<annotations::Box>> boxes =
      annotations::ParseYoloText(bytes, "boxes", {10, 10, 3});
  if (!AcceptedOrExplained(boxes.status())) return false;
  for (const annotations::Box& box : *boxes) {
    Require(box.label >= 0 && box.width >= 0 && box.width < 12,
            "a box is about within its picture");
  }
  return true;
}

std::vector<std::string> ClassNameSamples() {
  return {"???\nperson\n", "0  person\n12  stop sign\n"};
}

bool CheckClassNames(const std::string& bytes) {
  const absl::StatusOr<annotations::ClassNames> names =
      annotations::ParseClassNames(bytes, "names");
  if (!AcceptedOrExplained(names.status())) return false;
  Require(!names->empty() && names->begin()->first >= 0, "it names a class");
  return true;
}

std::vector<std::string> MaskSamples() {
  using enum model_files::PngColours;
  return {model_files::Png(4, 8, kGrey, "abcd"),
          model_files::Png(4, 2, kPalette, "a"),
          model_files::Png(4, 16, kGrey, "abcdefgh")};
}

bool CheckMask(const std::string& bytes) {
  const absl::StatusOr<samples::ImageSize> size =
      samples::MeasureImage(bytes, "mask");
  if (size.ok() && size->height * size->width > 1'000'000) return true;
  const absl::StatusOr<annotations::Mask> mask =
      annotations::ParseMask(bytes, "mask", {"a.jpg", {1, 4, 3}, 8});
  if (!AcceptedOrExplained(mask.status())) return false;
  Require(std::ssize(mask->labels) == mask->size.height * mask->size.width,
          "each pixel has a label");
  return true;
}

const bool kAnnotationTargets =
    RegisterFuzzTarget("coco", {CocoSamples, CheckCoco}) &&
    RegisterFuzzTarget("yolo_text", {YoloTextSamples, CheckYoloText}) &&
    RegisterFuzzTarget("class_names", {ClassNameSamples, CheckClassNames}) &&
    RegisterFuzzTarget("mask", {MaskSamples, CheckMask});

}  // namespace
}  // namespace boardbench

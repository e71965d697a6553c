// How a model's outputs give its answer, as far as its file tells.
#ifndef BOARDBENCH_COORDINATOR_PLAN_FORMS_HEAD_H_
#define BOARDBENCH_COORDINATOR_PLAN_FORMS_HEAD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "common/json/writer.h"
#include "coordinator/plan/forms/form.h"
#include "workloads/catalog/params.h"

namespace boardbench::forms {

// A score for each class, or the class itself.
struct ClassHead {
  std::string output;
  // With any background.
  int64_t classes = 0;
  bool background = false;
  // The output, if it names the class itself.
  const networks::TensorSpec* choice = nullptr;
};

// Boxes that the model has itself chosen among, as an SSD's.
struct FinalHead {
  // Outputs' names. `count` may be empty.
  std::string boxes;
  std::string classes;
  std::string scores;
  std::string count;
  bool y_first = true;
  bool background = false;
};

// One output with every candidate box.
struct YoloHead {
  enum class Fields {
    // Centre and size, then each class's score: YOLOv8 and YOLO11.
    kScores,
    // With objectness between those: YOLOv5 and YOLOv7.
    kObjectness,
    // Corners, score and class, with no overlaps left: YOLOv10.
    kChosen,
  };

  std::string output;
  Fields fields = Fields::kScores;
  // Each field has a row, where otherwise each candidate has.
  bool transposed = false;
  int64_t field_count = 0;

  // 0 if unknown.
  int64_t Classes() const;
};

// A class for each pixel, or scores to choose it by.
struct MaskHead {
  std::string output;
  int64_t channels = 1;
  bool planar = false;
};

using Head = std::variant<ClassHead, FinalHead, YoloHead, MaskHead>;

// With labels any output that fits will do; without, only one beyond doubt.
std::optional<ClassHead> FindClassHead(const Form& form,
                                       const catalog::Params& params,
                                       bool labelled);
std::optional<FinalHead> FindFinalHead(const networks::Model& model,
                                       const catalog::Params& params);
// `classes` is how many the labels list, or 0.
std::optional<YoloHead> FindYoloHead(const Form& form, int64_t classes);
// The mask is at most `coarsest` times smaller than the input.
std::optional<MaskHead> FindMaskHead(const Form& form, int64_t coarsest = 16);

// Null unless the model takes one picture.
const samples::ShapedInput* PictureInput(const Form& form);

// Of a model without labels.
std::optional<Head> FindHead(const Form& form, const catalog::Params& params);

// Whether it could have a final or a YOLO head, whatever its input's size.
bool MayDetect(const networks::Model& model, const catalog::Params& params);

// As the adapters read it.
void SetHead(const Head& head, const Form& form, json::JsonWriter& json);

}  // namespace boardbench::forms

#endif  // BOARDBENCH_COORDINATOR_PLAN_FORMS_HEAD_H_

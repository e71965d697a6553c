// Which of a detector's classes each label of a box stands for.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_NUMBERING_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_NUMBERING_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/annotations/boxes.h"
#include "workloads/catalog/params.h"

namespace boardbench::annotations {

// What a model's file tells of its classes, without any background.
struct DetectorClasses {
  std::string model;
  // 0 if unknown.
  int64_t count = 0;
  // It may be one too many.
  bool count_is_rough = false;
  // Trained on COCO it has 80 classes, where an SSD has one for each id.
  bool counts_without_gaps = false;
};

struct Numbering {
  // What selects it, such as "first_label = 1".
  std::string setting;
  // By label, for those that occur.
  std::map<int64_t, int64_t> classes;
};

// By `class_names` or `first_label`, else by the custom of such models and
// labels. Paths start at `directory`.
absl::StatusOr<Numbering> ChooseNumbering(const BoxLabels& labels,
                                          const DetectorClasses& detector,
                                          const catalog::Params& params,
                                          const os::Path& directory);

// Those that a word or a number selects, and that could be the model's.
std::vector<Numbering> UsualNumberings(const BoxLabels& labels,
                                       const DetectorClasses& detector);

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_NUMBERING_H_

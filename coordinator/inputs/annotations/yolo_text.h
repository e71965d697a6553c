// One image's boxes as YOLO's tools write them.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_YOLO_TEXT_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_YOLO_TEXT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/annotations/boxes.h"

namespace boardbench::annotations {

// Each line has a class, then a box's centre and size or an outline's points,
// as fractions of the picture. `name` is for messages.
absl::StatusOr<std::vector<Box>> ParseYoloText(std::string_view bytes,
                                               const std::string& name,
                                               const samples::ImageSize& size);

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_YOLO_TEXT_H_

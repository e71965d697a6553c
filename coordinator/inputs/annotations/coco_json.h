// Boxes in COCO's JSON.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_COCO_JSON_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_COCO_JSON_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/annotations/boxes.h"

namespace boardbench::annotations {

// The file may label other pictures too. `name` is for messages.
absl::StatusOr<BoxLabels> ParseCocoJson(std::string_view bytes,
                                        const std::string& name,
                                        const std::vector<Picture>& pictures);

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_COCO_JSON_H_

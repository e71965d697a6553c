// What a segmenter should find in one image.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_MASK_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_MASK_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/annotations/boxes.h"

namespace boardbench::annotations {

// A pixel that is not scored.
inline constexpr int kIgnoredLabel = 255;

struct Mask {
  samples::ImageSize size;
  // A byte for each pixel, by row.
  std::string labels;

  std::vector<int> DistinctLabels() const;
};

// From a PNG file, turned to lie on the picture and never resized. `name` is
// for messages.
absl::StatusOr<Mask> ParseMask(const std::string& bytes,
                               const std::string& name, const Picture& picture);

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_MASK_H_

// What a detector should find in a set's images.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_BOXES_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_BOXES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/image.h"
#include "coordinator/inputs/samples/input_set.h"

namespace boardbench::annotations {

// In the pixels of the picture as a viewer shows it.
struct Box {
  int64_t label = 0;
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
  // It holds many things, and finding them neither counts nor costs.
  bool crowd = false;
};

struct Picture {
  // In its set.
  os::Path path;
  // Upright.
  samples::ImageSize size;
  // As OrientationOf gives it.
  int orientation = 1;
};

struct LabelledPicture {
  samples::ImageSize size;
  std::vector<Box> boxes;
  // Between equal scores, the picture of the lower rank comes first.
  int64_t rank = 0;
};

struct BoxLabels {
  // Where they come from, for messages.
  std::string source;
  std::vector<LabelledPicture> pictures;
  // The classes that the source lists, by label. Empty if it has only numbers.
  std::map<int64_t, std::string> names;
  // The label of the first class, if none is left out.
  int64_t first_label = 0;
};

absl::StatusOr<Picture> MeasurePicture(const samples::InputSet& set,
                                       size_t place);

// "640x480".
std::string SizeText(const samples::ImageSize& size);

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_BOXES_H_

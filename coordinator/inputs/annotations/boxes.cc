#include "coordinator/inputs/annotations/boxes.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/inputs/samples/image_file.h"
#include "coordinator/inputs/samples/image_items.h"

namespace boardbench::annotations {

absl::StatusOr<Picture> MeasurePicture(const samples::InputSet& set,
                                       size_t place) {
  Picture picture{.path = set.images[place]};
  ASSIGN_OR_RETURN(const std::string bytes,
                   os::ReadFile(set.folder / picture.path));
  ASSIGN_OR_RETURN(picture.size, samples::MeasureImage(
                                     bytes, samples::ImageName(set, place)));
  picture.orientation = samples::OrientationOf(bytes);
  return picture;
}

std::string SizeText(const samples::ImageSize& size) {
  return absl::StrCat(size.width, "x", size.height);
}

}  // namespace boardbench::annotations

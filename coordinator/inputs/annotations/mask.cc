#include "coordinator/inputs/annotations/mask.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/inputs/samples/image_file.h"

namespace boardbench::annotations {
namespace {

// To within a pixel of the smaller, and 5%.
bool HaveOneShape(const samples::ImageSize& a, const samples::ImageSize& b) {
  const int64_t gap = std::abs(a.width * b.height - a.height * b.width);
  return gap < std::max({a.width, a.height, b.width, b.height}) &&
         20 * gap < a.width * b.height;
}

}  // namespace

std::vector<int> Mask::DistinctLabels() const {
  std::array<bool, kIgnoredLabel + 1> seen{};
  for (const unsigned char label : labels) seen[label] = true;
  std::vector<int> distinct;
  for (int label = 0; label <= kIgnoredLabel; ++label) {
    if (seen[label]) distinct.push_back(label);
  }
  return distinct;
}

absl::StatusOr<Mask> ParseMask(const std::string& bytes,
                               const std::string& name,
                               const Picture& picture) {
  ASSIGN_OR_RETURN(samples::ImageSize size, samples::MeasureImage(bytes, name));
  absl::StatusOr<std::string> labels = samples::StoredNumbers(bytes);
  if (!labels.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot use the mask ", name, ": ", labels.status().message()));
  }
  size.channels = 1;
  int turn = samples::OrientationOf(bytes);
  const samples::ImageSize sideways{size.width, size.height, 1};
  // It was drawn without regard to the picture's EXIF.
  if (turn == 1 && picture.orientation >= 5 &&
      !HaveOneShape(size, picture.size) &&
      HaveOneShape(sideways, picture.size)) {
    turn = picture.orientation;
    size = sideways;
  }
  if (!HaveOneShape(size, picture.size)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the mask ", name, " is ", SizeText(size), ", but ",
        Printable(picture.path.string()), " is ", SizeText(picture.size),
        "; give the images that were labelled"));
  }
  return Mask{size, turn == 1 ? *std::move(labels)
                              : samples::Upright(*labels, size, turn)};
}

}  // namespace boardbench::annotations

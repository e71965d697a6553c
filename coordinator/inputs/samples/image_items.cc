#include "coordinator/inputs/samples/image_items.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"

namespace boardbench::samples {

absl::Status CheckTakesImages(const ShapedInput& input, size_t count) {
  if (!input.image || input.image->channels == 2 || input.image->channels > 4) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the model's input has the shape ", networks::DimsText(input.dims),
        ", which is not that of an image; give an .npy file of "
        "that shape as `input`, or check `layout`"));
  }
  constexpr uint64_t kMostDecodedBytes = uint64_t{8} << 30;
  return CheckTotal(count, ItemSize(input), kMostDecodedBytes);
}

std::string ImageName(const InputSet& set, size_t place) {
  return set.is_folder ? os::Path(set.name) / set.images[place]
                       : os::Path(set.name);
}

absl::StatusOr<std::string> ImageItem(const InputSet& set, size_t place,
                                      const ImageSize& wanted, Fit fit) {
  ASSIGN_OR_RETURN(const std::string file,
                   os::ReadFile(set.folder / set.images[place]));
  return DecodeImage(file, ImageName(set, place), wanted, fit);
}

}  // namespace boardbench::samples

#include "coordinator/inputs/samples/image_items.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/pki/sha256.h"

namespace boardbench::samples {

absl::StatusOr<Items> ImageItems(const ShapedInput& input, const InputSet& set,
                                 size_t most, bool crop) {
  if (!input.image || input.image->channels == 2 || input.image->channels > 4) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the model's input has the shape ", networks::DimsText(input.dims),
        ", which is not that of an image; give an .npy file of "
        "that shape as `input`, or check `layout`"));
  }
  Items items{.count = std::min(most, set.images.size()),
              .available = set.images.size()};
  RETURN_IF_ERROR(CheckTotal(items.count, ItemSize(input)));
  items.bytes.reserve(items.count * ItemSize(input));
  for (const os::Path& image : std::span(set.images).first(items.count)) {
    ASSIGN_OR_RETURN(const std::string file, os::ReadFile(set.folder / image));
    ASSIGN_OR_RETURN(const std::string pixels,
                     DecodeImage(file,
                                 set.is_folder ? os::Path(set.name) / image
                                               : os::Path(set.name),
                                 *input.image, crop));
    items.bytes += pixels;
  }
  items.source_digest = pki::Sha256Of(items.bytes);
  return items;
}

}  // namespace boardbench::samples

#include "coordinator/inputs/samples/orientation.h"

#include <libexif/exif-data.h>

#include <cstdint>
#include <memory>
#include <utility>

namespace boardbench {

Orientation Orientation::FromExif(std::string_view tiff) {
  Orientation orientation;
  if (tiff.empty()) return orientation;
  const std::string block = std::string(kExifMark).append(tiff);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(
          reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION)
           : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
    return orientation;
  const int code =
      exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  if (code >= 1 && code <= 8) orientation.code_ = code;
  return orientation;
}

ImageSize Orientation::Turn(ImageSize stored) const {
  if (code_ >= 5) std::swap(stored.height, stored.width);
  return stored;
}

std::string Orientation::Turn(std::string_view pixels,
                              const ImageSize& stored) const {
  const bool from_right = code_ == 2 || code_ == 3 || code_ == 7 || code_ == 8;
  const bool from_bottom = code_ == 3 || code_ == 4 || code_ == 6 || code_ == 7;
  const ImageSize seen = Turn(stored);
  std::string turned;
  turned.reserve(pixels.size());
  for (int64_t y = 0; y < seen.height; ++y) {
    for (int64_t x = 0; x < seen.width; ++x) {
      auto [row, column] = code_ >= 5 ? std::pair(x, y) : std::pair(y, x);
      if (from_bottom) row = stored.height - 1 - row;
      if (from_right) column = stored.width - 1 - column;
      turned += pixels.substr((row * stored.width + column) * stored.channels,
                              stored.channels);
    }
  }
  return turned;
}

}  // namespace boardbench

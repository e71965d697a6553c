// How a camera says that its picture is to be turned.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ORIENTATION_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ORIENTATION_H_

#include <string>
#include <string_view>

#include "coordinator/inputs/samples/image.h"

namespace boardbench {

inline constexpr std::string_view kExifMark("Exif\0\0", 6);

class Orientation {
 public:
  // From EXIF data that starts with its TIFF header. Upright if it says
  // nothing.
  static Orientation FromExif(std::string_view tiff);

  bool is_upright() const { return code_ == 1; }
  ImageSize Turn(ImageSize stored) const;
  // Bytes by row, column and channel.
  std::string Turn(std::string_view pixels, const ImageSize& stored) const;

 private:
  // EXIF's, from 1 to 8.
  int code_ = 1;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ORIENTATION_H_

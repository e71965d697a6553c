// Images as a viewer shows them, turned as their EXIF says, at a model's size.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench::samples {

struct ImageSize {
  int64_t height = 0;
  int64_t width = 0;
  int64_t channels = 0;
};

// What becomes of a picture whose proportions are not the model's.
enum class Fit {
  kStretch,
  // The centre is kept.
  kCrop,
  // All is kept, between grey bars.
  kLetterbox,
};

// The pixels of a model's input that a picture fills.
struct Window {
  int64_t top = 0;
  int64_t left = 0;
  int64_t height = 0;
  int64_t width = 0;
};

Window WindowOf(const ImageSize& picture, const ImageSize& wanted, Fit fit);

// From pixels as stored. `code` is as OrientationOf gives it.
std::string Upright(std::string_view pixels, const ImageSize& seen, int code);

// `name` is for messages.
absl::StatusOr<ImageSize> MeasureImage(std::string_view bytes,
                                       const std::string& name);

// Bytes by row, column and channel: grey, RGB or RGBA. Resizing is bilinear and
// antialiased.
absl::StatusOr<std::string> DecodeImage(std::string_view bytes,
                                        const std::string& name,
                                        const ImageSize& wanted, Fit fit);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_H_

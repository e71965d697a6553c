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

// `name` is for messages.
absl::StatusOr<ImageSize> MeasureImage(std::string_view bytes,
                                       const std::string& name);

// Bytes by row, column and channel: grey, RGB or RGBA. Resizing is bilinear and
// antialiased. `crop` takes the centre in place of stretching.
absl::StatusOr<std::string> DecodeImage(std::string_view bytes,
                                        const std::string& name,
                                        const ImageSize& wanted, bool crop);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_H_

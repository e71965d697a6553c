// JPEG, PNG, BMP and WebP files, as stb, libwebp and libexif read them.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_FILE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_FILE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/image.h"

namespace boardbench::samples {

inline constexpr int64_t kMostPixels = 200'000'000;

bool LooksLikeImage(std::string_view bytes);

// As stored. Absent if the file is damaged or cut short.
std::optional<ImageSize> StoredSize(std::string_view bytes);

// As stored, by row, column and channel. Absent if the file is damaged.
std::optional<std::string> StoredPixels(std::string_view bytes, int channels);

// The numbers that a PNG file stores, one for each pixel: a palette's indices,
// or greys as they are, with those above 255 as 255. An error is a clause about
// "it".
absl::StatusOr<std::string> StoredNumbers(std::string bytes);

// How the camera says that the picture is to be turned, as EXIF's number from 1
// to 8. 1 is upright, and from 5 on rows become columns.
int OrientationOf(std::string_view bytes);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_FILE_H_

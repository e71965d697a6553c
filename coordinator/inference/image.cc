#include "coordinator/inference/image.h"

#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "coordinator/inference/element_type.h"

namespace boardbench {
namespace {

constexpr std::string_view kJpegMark = "\xff\xd8\xff";
constexpr std::string_view kPngMark = "\x89PNG\r\n\x1a\n";
constexpr std::string_view kBmpMark = "BM";
constexpr int64_t kMostPixels = 200'000'000;

const stbi_uc* Start(std::string_view bytes) {
  return reinterpret_cast<const stbi_uc*>(bytes.data());
}

absl::Status Refuse(const std::string& name, absl::string_view why) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot use the image ", name, ": ", why));
}

absl::Status Damaged(const std::string& name) {
  return Refuse(name,
                "it is truncated, damaged or of a rare kind; save it again as "
                "a plain JPEG or PNG");
}

// stb would make up the missing pixels of these two formats.
bool IsCutShort(std::string_view bytes, const ImageSize& size) {
  if (bytes.starts_with(kJpegMark)) {
    const size_t scan = bytes.find("\xff\xda");
    return scan == std::string_view::npos ||
           bytes.find("\xff\xd9", scan) == std::string_view::npos;
  }
  if (!bytes.starts_with(kBmpMark)) return false;
  constexpr size_t kPixelsOffsetAt = 10;
  constexpr size_t kHeaderSizeAt = 14;
  constexpr size_t kOldHeaderBytes = 12;
  if (bytes.size() < 30) return true;
  const auto number = [&](size_t at, size_t width) {
    return static_cast<int64_t>(NumPyType('u', width)->Read(&bytes[at]));
  };
  const int64_t bits =
      number(number(kHeaderSizeAt, 4) == kOldHeaderBytes ? 24 : 28, 2);
  return number(kPixelsOffsetAt, 4) +
             (size.width * bits + 31) / 32 * 4 * size.height >
         std::ssize(bytes);
}

// The pixels of one axis that make up one new pixel.
struct Taps {
  int64_t first = 0;
  std::vector<float> weights;
};

// A triangle, widened when shrinking so that every pixel counts.
std::vector<Taps> TapsFor(int64_t from, int64_t to) {
  const double step = static_cast<double>(from) / static_cast<double>(to);
  const double reach = std::max(step, 1.0);
  std::vector<Taps> all(to);
  for (int64_t i = 0; i < to; ++i) {
    const double centre = (static_cast<double>(i) + 0.5) * step - 0.5;
    Taps& taps = all[i];
    taps.first = std::max<int64_t>(0, std::llround(std::ceil(centre - reach)));
    float sum = 0;
    for (int64_t at = taps.first;
         at < from && static_cast<double>(at) < centre + reach; ++at)
      sum += taps.weights.emplace_back(
          1 - std::abs(static_cast<double>(at) - centre) / reach);
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

// stb's own resizer aborts when it shrinks with this filter.
std::string Resize(const stbi_uc* pixels, int64_t stride, const ImageSize& from,
                   const ImageSize& to) {
  const std::vector<Taps> columns = TapsFor(from.width, to.width);
  std::string resized;
  resized.reserve(to.height * to.width * to.channels);
  for (const Taps& rows : TapsFor(from.height, to.height)) {
    std::vector<float> row(from.width * to.channels);
    const stbi_uc* source = pixels + rows.first * stride;
    for (size_t tap = 0; tap < rows.weights.size(); ++tap) {
      for (size_t i = 0; i < row.size(); ++i)
        row[i] +=
            rows.weights[tap] * static_cast<float>(source[tap * stride + i]);
    }
    for (const Taps& taps : columns) {
      for (int64_t channel = 0; channel < to.channels; ++channel) {
        float value = 0;
        for (size_t tap = 0; tap < taps.weights.size(); ++tap)
          value += taps.weights[tap] *
                   row[(taps.first + tap) * to.channels + channel];
        resized += static_cast<char>(std::min(std::lround(value), 255L));
      }
    }
  }
  return resized;
}

}  // namespace

bool LooksLikeImage(std::string_view bytes) {
  return bytes.starts_with(kJpegMark) || bytes.starts_with(kPngMark) ||
         bytes.starts_with(kBmpMark);
}

absl::StatusOr<ImageSize> MeasureImage(std::string_view bytes,
                                       const std::string& name) {
  if (!LooksLikeImage(bytes))
    return Refuse(name, "it is not a JPEG, PNG or BMP file; convert it to one");
  int width = 0;
  int height = 0;
  int channels = 0;
  if (bytes.size() > std::numeric_limits<int>::max() ||
      stbi_info_from_memory(Start(bytes), static_cast<int>(bytes.size()),
                            &width, &height, &channels) == 0) {
    return Damaged(name);
  }
  // A BMP that is stored from the top has a negative height.
  const ImageSize size{std::abs(int64_t{height}), width, channels};
  if (size.height * size.width > kMostPixels)
    return Refuse(name, "it has more than 200 million pixels; scale it down");
  if (size.height * size.width <= 0 || IsCutShort(bytes, size))
    return Damaged(name);
  return size;
}

absl::StatusOr<std::string> DecodeImage(std::string_view bytes,
                                        const std::string& name,
                                        const ImageSize& wanted, bool crop) {
  RETURN_IF_ERROR(MeasureImage(bytes, name).status());
  const int channels = static_cast<int>(wanted.channels);
  int width = 0;
  int height = 0;
  int own_channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(Start(bytes), static_cast<int>(bytes.size()),
                            &width, &height, &own_channels, channels),
      stbi_image_free);
  if (pixels == nullptr) return Damaged(name);

  const int64_t kept_width =
      crop
          ? std::clamp<int64_t>(height * wanted.width / wanted.height, 1, width)
          : width;
  const int64_t kept_height =
      crop
          ? std::clamp<int64_t>(width * wanted.height / wanted.width, 1, height)
          : height;
  const stbi_uc* corner = pixels.get() + ((height - kept_height) / 2 * width +
                                          (width - kept_width) / 2) *
                                             channels;
  return Resize(corner, int64_t{width} * channels,
                {kept_height, kept_width, channels}, wanted);
}

}  // namespace boardbench

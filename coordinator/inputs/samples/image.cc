#include "coordinator/inputs/samples/image.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/inputs/samples/image_file.h"

namespace boardbench::samples {
namespace {

absl::Status Refuse(const std::string& name, absl::string_view why) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot use the image ", name, ": ", why));
}

absl::Status Damaged(const std::string& name) {
  return Refuse(name,
                "it is truncated, damaged or of a rare kind; save it again as "
                "a plain JPEG or PNG");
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
std::string Resize(const uint8_t* pixels, int64_t stride, const ImageSize& from,
                   const ImageSize& to) {
  const std::vector<Taps> columns = TapsFor(from.width, to.width);
  std::string resized;
  resized.reserve(to.height * to.width * to.channels);
  for (const Taps& rows : TapsFor(from.height, to.height)) {
    std::vector<float> row(from.width * to.channels);
    const uint8_t* source = pixels + rows.first * stride;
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

std::string Framed(const std::string& pixels, const Window& window,
                   const ImageSize& whole) {
  // What YOLO models are trained with.
  constexpr char kBarGrey = 114;
  std::string framed(whole.height * whole.width * whole.channels, kBarGrey);
  const int64_t row_bytes = window.width * whole.channels;
  for (int64_t row = 0; row < window.height; ++row) {
    const int64_t start = (window.top + row) * whole.width + window.left;
    pixels.copy(&framed[start * whole.channels], row_bytes, row * row_bytes);
  }
  return framed;
}

}  // namespace

Window WindowOf(const ImageSize& picture, const ImageSize& wanted, Fit fit) {
  if (fit != Fit::kLetterbox) return {0, 0, wanted.height, wanted.width};
  const auto scaled = [](int64_t size, int64_t to, int64_t from, int64_t most) {
    return std::clamp<int64_t>((2 * size * to + from) / (2 * from), 1, most);
  };
  const int64_t height =
      scaled(picture.height, wanted.width, picture.width, wanted.height);
  const int64_t width =
      scaled(picture.width, wanted.height, picture.height, wanted.width);
  return {(wanted.height - height) / 2, (wanted.width - width) / 2, height,
          width};
}

std::string Upright(std::string_view pixels, const ImageSize& seen, int code) {
  const bool from_right = code == 2 || code == 3 || code == 7 || code == 8;
  const bool from_bottom = code == 3 || code == 4 || code == 6 || code == 7;
  const int64_t rows = code >= 5 ? seen.width : seen.height;
  const int64_t columns = code >= 5 ? seen.height : seen.width;
  std::string turned;
  turned.reserve(pixels.size());
  for (int64_t y = 0; y < seen.height; ++y) {
    for (int64_t x = 0; x < seen.width; ++x) {
      auto [row, column] = code >= 5 ? std::pair(x, y) : std::pair(y, x);
      if (from_bottom) row = rows - 1 - row;
      if (from_right) column = columns - 1 - column;
      turned += pixels.substr((row * columns + column) * seen.channels,
                              seen.channels);
    }
  }
  return turned;
}

absl::StatusOr<ImageSize> MeasureImage(std::string_view bytes,
                                       const std::string& name) {
  if (!LooksLikeImage(bytes))
    return Refuse(name,
                  "it is not a JPEG, PNG, BMP or WebP file; convert it to one");
  std::optional<ImageSize> size = StoredSize(bytes);
  if (!size) return Damaged(name);
  if (size->height * size->width > kMostPixels)
    return Refuse(name, "it has more than 200 million pixels; scale it down");
  if (OrientationOf(bytes) >= 5) std::swap(size->height, size->width);
  return *size;
}

absl::StatusOr<std::string> DecodeImage(std::string_view bytes,
                                        const std::string& name,
                                        const ImageSize& wanted, Fit fit) {
  ASSIGN_OR_RETURN(const ImageSize seen, MeasureImage(bytes, name));
  const int64_t height = seen.height;
  const int64_t width = seen.width;
  const int64_t channels = wanted.channels;
  std::optional<std::string> pixels =
      StoredPixels(bytes, static_cast<int>(channels));
  if (!pixels || std::ssize(*pixels) != height * width * channels)
    return Damaged(name);
  if (const int code = OrientationOf(bytes); code != 1)
    pixels = Upright(*pixels, {height, width, channels}, code);
  const bool crop = fit == Fit::kCrop;
  const int64_t kept_width =
      crop
          ? std::clamp<int64_t>(height * wanted.width / wanted.height, 1, width)
          : width;
  const int64_t kept_height =
      crop
          ? std::clamp<int64_t>(width * wanted.height / wanted.width, 1, height)
          : height;
  const uint8_t* corner =
      reinterpret_cast<const uint8_t*>(pixels->data()) +
      ((height - kept_height) / 2 * width + (width - kept_width) / 2) *
          channels;
  const Window window = WindowOf(seen, wanted, fit);
  return Framed(
      Resize(corner, width * channels, {kept_height, kept_width, channels},
             {window.height, window.width, channels}),
      window, wanted);
}

}  // namespace boardbench::samples

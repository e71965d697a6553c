#include "coordinator/inputs/samples/image_file.h"

#include <libexif/exif-data.h>
#include <stb/stb_image.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>

#include "coordinator/inputs/networks/element_type.h"

namespace boardbench::samples {
namespace {

constexpr std::string_view kJpegMark = "\xff\xd8\xff";
constexpr std::string_view kPngMark = "\x89PNG\r\n\x1a\n";
constexpr std::string_view kBmpMark = "BM";
constexpr std::string_view kExifMark("Exif\0\0", 6);

const stbi_uc* Start(std::string_view bytes) {
  return reinterpret_cast<const stbi_uc*>(bytes.data());
}

bool IsWebp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.size() > 12 &&
         bytes.substr(8, 4) == "WEBP";
}

size_t BigEndian(std::string_view bytes) {
  size_t number = 0;
  for (const char byte : bytes)
    number = number * 256 + static_cast<uint8_t>(byte);
  return number;
}

// Where the first segment is whose bytes, from its marker on, are `wanted`.
// This passes over a thumbnail, which has markers of its own.
template <typename Wanted>
std::string_view FindJpegSegment(std::string_view bytes, const Wanted& wanted) {
  for (size_t at = 2; (at = bytes.find('\xff', at)) < bytes.size() &&
                      at + 4 <= bytes.size();) {
    if (bytes[at + 1] == '\xff') {
      ++at;
    } else if (wanted(bytes.substr(at + 1))) {
      return bytes.substr(at + 1);
    } else if (bytes[at + 1] == '\xda') {
      break;
    } else {
      at += 2 + BigEndian(bytes.substr(at + 2, 2));
    }
  }
  return {};
}

std::string_view ExifOfJpeg(std::string_view bytes) {
  const std::string_view segment =
      FindJpegSegment(bytes, [](std::string_view rest) {
        return rest.starts_with('\xe1') &&
               rest.substr(3).starts_with(kExifMark);
      });
  return segment.empty() ? segment
                         : segment.substr(3, BigEndian(segment.substr(1, 2)));
}

std::string_view PngChunk(std::string_view bytes, std::string_view type) {
  constexpr size_t kChunkFrame = 12;
  for (size_t at = kPngMark.size(); at + kChunkFrame <= bytes.size();) {
    const size_t size = BigEndian(bytes.substr(at, 4));
    if (bytes.substr(at + 4, 4) == type) return bytes.substr(at + 8, size);
    at += kChunkFrame + size;
  }
  return {};
}

using Demuxer = std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)>;

// Null if the file is damaged or cut short.
Demuxer OpenWebp(std::string_view bytes) {
  const WebPData data{Start(bytes), bytes.size()};
  return {WebPDemux(&data), WebPDemuxDelete};
}

std::string_view ExifOfWebp(std::string_view bytes) {
  const Demuxer file = OpenWebp(bytes);
  WebPChunkIterator found{};
  if (!file || WebPDemuxGetChunk(file.get(), "EXIF", 1, &found) == 0) return {};
  const std::string_view exif(reinterpret_cast<const char*>(found.chunk.bytes),
                              found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return exif;
}

std::optional<std::string> WebpPixels(std::string_view bytes, int channels) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> rgba(
      WebPDecodeRGBA(Start(bytes), bytes.size(), &width, &height), WebPFree);
  if (rgba == nullptr) return std::nullopt;
  std::string pixels;
  const size_t count = static_cast<size_t>(width) * height;
  pixels.reserve(count * channels);
  for (const uint8_t* pixel = rgba.get(); pixel < rgba.get() + 4 * count;
       pixel += 4) {
    if (channels > 1) {
      pixels.append(reinterpret_cast<const char*>(pixel), channels);
    } else {
      // With stb's weights, so that a picture is the same grey in any format.
      pixels += static_cast<char>(
          (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8);
    }
  }
  return pixels;
}

// stb would make up the missing pixels of these two formats.
bool IsCutShort(std::string_view bytes, const ImageSize& size) {
  if (bytes.starts_with(kJpegMark)) {
    return FindJpegSegment(bytes, [](std::string_view rest) {
             return rest.starts_with('\xda');
           }).find("\xff\xd9") == std::string_view::npos;
  }
  if (!bytes.starts_with(kBmpMark)) return false;
  constexpr size_t kPixelsOffsetAt = 10;
  constexpr size_t kHeaderSizeAt = 14;
  constexpr size_t kOldHeaderBytes = 12;
  if (bytes.size() < 30) return true;
  const auto number = [&](size_t at, size_t width) {
    return static_cast<int64_t>(
        networks::NumPyType('u', width)->Read(&bytes[at]));
  };
  const int64_t bits =
      number(number(kHeaderSizeAt, 4) == kOldHeaderBytes ? 24 : 28, 2);
  return number(kPixelsOffsetAt, 4) +
             (size.width * bits + 31) / 32 * 4 * size.height >
         std::ssize(bytes);
}

}  // namespace

bool LooksLikeImage(std::string_view bytes) {
  return bytes.starts_with(kJpegMark) || bytes.starts_with(kPngMark) ||
         bytes.starts_with(kBmpMark) || IsWebp(bytes);
}

std::optional<ImageSize> StoredSize(std::string_view bytes) {
  if (IsWebp(bytes)) {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(Start(bytes), bytes.size(), &features) !=
            VP8_STATUS_OK ||
        !OpenWebp(bytes))
      return std::nullopt;
    return ImageSize{features.height, features.width,
                     features.has_alpha != 0 ? 4 : 3};
  }
  int width = 0;
  int height = 0;
  int channels = 0;
  if (bytes.size() > std::numeric_limits<int>::max() ||
      stbi_info_from_memory(Start(bytes), static_cast<int>(bytes.size()),
                            &width, &height, &channels) == 0) {
    return std::nullopt;
  }
  // A BMP that is stored from the top has a negative height.
  const ImageSize size{std::abs(int64_t{height}), width, channels};
  // One that is too large is refused for that.
  if (size.height * size.width <= 0 ||
      (size.height * size.width <= kMostPixels && IsCutShort(bytes, size)))
    return std::nullopt;
  return size;
}

std::optional<std::string> StoredPixels(std::string_view bytes, int channels) {
  if (IsWebp(bytes)) return WebpPixels(bytes, channels);
  int width = 0;
  int height = 0;
  int own_channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(Start(bytes), static_cast<int>(bytes.size()),
                            &width, &height, &own_channels, channels),
      stbi_image_free);
  if (pixels == nullptr) return std::nullopt;
  return std::string(reinterpret_cast<const char*>(pixels.get()),
                     static_cast<size_t>(width) * height * channels);
}

absl::StatusOr<std::string> StoredNumbers(std::string bytes) {
  constexpr size_t kDepthAt = 8;
  constexpr size_t kColourTypeAt = 9;
  constexpr char kPalette = 3;
  const std::string_view head = PngChunk(bytes, "IHDR");
  if (!bytes.starts_with(kPngMark) || head.size() <= kColourTypeAt)
    return absl::InvalidArgumentError("it is not a PNG file; save it as one");
  // stb gives only colours, so each index is made its own. It reads no CRC.
  const std::string_view palette = PngChunk(bytes, "PLTE");
  for (size_t i = 0; i < palette.size(); ++i)
    bytes[palette.data() - bytes.data() + i] = static_cast<char>(i / 3);
  int width = 0;
  int height = 0;
  int channels = 0;
  const std::unique_ptr<stbi_us, void (*)(void*)> values(
      stbi_load_16_from_memory(Start(bytes), static_cast<int>(bytes.size()),
                               &width, &height, &channels, 3),
      stbi_image_free);
  if (values == nullptr)
    return absl::InvalidArgumentError("it is damaged; save it again");
  // stb widens every depth to 16 bits.
  const int depth = head[kColourTypeAt] == kPalette ? 8 : head[kDepthAt];
  const int step = 0xffff / ((1 << depth) - 1);
  std::string numbers(static_cast<size_t>(width) * height, '\0');
  const stbi_us* pixel = values.get();
  for (char& number : numbers) {
    if (pixel[0] != pixel[1] || pixel[0] != pixel[2]) {
      return absl::InvalidArgumentError(
          "it holds colours; save the class numbers, as greys or with a "
          "palette");
    }
    number = static_cast<char>(std::min(pixel[0] / step, 255));
    pixel += 3;
  }
  return numbers;
}

int OrientationOf(std::string_view bytes) {
  std::string_view exif;
  if (bytes.starts_with(kJpegMark)) exif = ExifOfJpeg(bytes);
  if (bytes.starts_with(kPngMark)) exif = PngChunk(bytes, "eXIf");
  if (IsWebp(bytes)) exif = ExifOfWebp(bytes);
  if (exif.starts_with(kExifMark)) exif.remove_prefix(kExifMark.size());
  if (exif.empty()) return 1;
  const std::string block = std::string(kExifMark).append(exif);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(Start(block), block.size()), exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION)
           : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
    return 1;
  const int code =
      exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return code >= 1 && code <= 8 ? code : 1;
}

}  // namespace boardbench::samples

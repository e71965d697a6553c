// The bytes of small PNG files, without the checksums that stb does not read.
#ifndef BOARDBENCH_TESTS_SUPPORT_PNG_FILE_H_
#define BOARDBENCH_TESTS_SUPPORT_PNG_FILE_H_

#include <cstddef>
#include <string>

namespace boardbench::model_files {

inline std::string Big32(size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

inline std::string Chunk(const std::string& type, const std::string& data) {
  return Big32(data.size()) + type + data + Big32(0);
}

enum class PngColours : char { kGrey = 0, kRgb = 2, kPalette = 3 };

// One row, of under 255 bytes. A palette has four colours, all alike.
inline std::string Png(size_t width, char depth, PngColours colours,
                       const std::string& row) {
  const auto size = static_cast<char>(row.size() + 1);
  const std::string stored = {'\x78', 1, 1, size, 0, static_cast<char>(~size),
                              '\xff', 0};
  return "\x89PNG\r\n\x1a\n" +
         Chunk("IHDR",
               Big32(width) + Big32(1) +
                   std::string{depth, static_cast<char>(colours), 0, 0, 0}) +
         (colours == PngColours::kPalette ? Chunk("PLTE", "rgbrgbrgbrgb")
                                          : "") +
         Chunk("IDAT", stored + row + Big32(0)) + Chunk("IEND", "");
}

}  // namespace boardbench::model_files

#endif  // BOARDBENCH_TESTS_SUPPORT_PNG_FILE_H_

#include "common/table/text_encoding.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"

namespace boardbench::table {
namespace {

constexpr char kCtrlZ = '\x1a';

struct BinaryFormat {
  std::string_view magic;
  const char* name;
};
constexpr BinaryFormat kBinaryFormats[] = {
    {"PK\x03\x04", "a zip archive or an office document (.xlsx, .ods, .docx)"},
    {"\xd0\xcf\x11\xe0", "an office document (.xls, .doc)"},
    {"\x1f\x8b", "compressed with gzip"},
    {"\xfd\x37zXZ", "compressed with xz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd"},
    {"\x93NUMPY", "a NumPy array"},
    {"%PDF-", "a PDF document"},
    {"{\\rtf", "a rich text document"},
};

struct WideEncoding {
  std::string_view mark;
  size_t unit_bytes;
  std::endian order;
};
constexpr WideEncoding kUtf16Little{"\xff\xfe", 2, std::endian::little};
constexpr WideEncoding kUtf16Big{"\xfe\xff", 2, std::endian::big};
// UTF-32 first: its little-endian mark begins like UTF-16's.
constexpr WideEncoding kWideEncodings[] = {
    {{"\xff\xfe\0\0", 4}, 4, std::endian::little},
    {{"\0\0\xfe\xff", 4}, 4, std::endian::big},
    kUtf16Little,
    kUtf16Big,
};

std::optional<WideEncoding> DetectWideEncoding(std::string_view bytes) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (bytes.starts_with(encoding.mark)) return encoding;
  }
  // Without a mark, UTF-16 shows in the zero half of each ASCII character.
  const std::string_view start = bytes.substr(0, 4096);
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0';
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more <= start.size() / 8 || more <= 4 * fewer) return std::nullopt;
  return more == zeros[1] ? kUtf16Little : kUtf16Big;
}

// Appends to `text` up to the first damage, and says whether there was none.
bool DecodeWide(std::string_view bytes, const WideEncoding& encoding,
                std::string& text) {
  const size_t size = encoding.unit_bytes;
  const auto take_unit = [&] {
    uint32_t unit = 0;
    for (size_t i = 0; i < size; ++i) {
      const size_t at = encoding.order == std::endian::big ? i : size - 1 - i;
      unit = unit << 8 | static_cast<uint8_t>(bytes[at]);
    }
    bytes.remove_prefix(size);
    return unit;
  };
  text.reserve(bytes.size() / size);
  while (bytes.size() >= size) {
    uint32_t code = take_unit();
    if (size == 2 && code >> 10 == 0xd800 >> 10 && bytes.size() >= size) {
      const uint32_t low = take_unit();
      if (low >> 10 != 0xdc00 >> 10) return false;
      code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return false;
    utf8::unchecked::append(code, std::back_inserter(text));
  }
  return bytes.empty() || (bytes.size() == 1 && bytes[0] == kCtrlZ);
}

uint32_t FromWindows1252(uint8_t byte) {
  // The bytes 0x80 to 0x9f. The others are their own code points.
  constexpr std::u16string_view kSpecial =
      u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kSpecial.size() == 32);
  return byte >= 0x80 && byte < 0xa0 ? kSpecial[byte - 0x80] : byte;
}

// Decides byte by byte, because a file that two editors have touched can hold
// both encodings.
std::string DecodeNarrow(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  for (auto next = bytes.begin();;) {
    const auto invalid = utf8::find_invalid(next, bytes.end());
    text.append(next, invalid);
    if (invalid == bytes.end()) return text;
    utf8::unchecked::append(FromWindows1252(*invalid),
                            std::back_inserter(text));
    next = invalid + 1;
  }
}

absl::Status ErrorAfter(std::string_view text, const std::string& file_name,
                        const char* problem) {
  return absl::InvalidArgumentError(absl::StrCat(
      Printable(file_name), ":", 1 + std::count(text.begin(), text.end(), '\n'),
      ": ", problem, "; save it as plain text in UTF-8"));
}

}  // namespace

absl::StatusOr<std::string> DecodeText(std::string_view bytes,
                                       const std::string& file_name) {
  for (const BinaryFormat& format : kBinaryFormats) {
    if (!bytes.starts_with(format.magic)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(Printable(file_name), ": the file is ", format.name,
                     "; unpack or save it as plain text"));
  }
  std::string text;
  bool whole = true;
  if (const auto wide = DetectWideEncoding(bytes)) {
    whole = DecodeWide(bytes, *wide, text);
  } else {
    text = DecodeNarrow(bytes);
  }
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    return ErrorAfter(std::string_view{text}.substr(0, zero), file_name,
                      "the file holds a zero byte, so it is binary or damaged");
  }
  if (!whole) {
    return ErrorAfter(text, file_name,
                      "the file's UTF-16 or UTF-32 is damaged or cut short");
  }
  // A tool that does not know the mark keeps it and may add another.
  constexpr std::string_view kMark = "\uFEFF";
  size_t start = 0;
  while (text.compare(start, kMark.size(), kMark) == 0) start += kMark.size();
  text.erase(0, start);
  while (text.ends_with(kCtrlZ)) text.pop_back();
  return text;
}

}  // namespace boardbench::table

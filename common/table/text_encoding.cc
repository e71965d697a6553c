#include "common/table/text_encoding.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/json/library.h"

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

// It tells the encoding by the mark, or by the zeros in the first four bytes.
using Units = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

// Appends to `text` up to the first damage, and says whether there was none.
bool DecodeWide(std::string_view bytes, Units& units, std::string& text) {
  const size_t size = units.GetType() < rapidjson::kUTF32LE ? 2 : 4;
  // The stream has no end of its own: it goes on with zeros.
  size_t used = units.HasBOM() ? size : 0;
  for (unsigned code = 0; used + size <= bytes.size();
       used += code > 0xffff ? 4 : size) {
    if (!rapidjson::AutoUTF<unsigned>::Decode(units, &code) ||
        (code >= 0xd800 && code <= 0xdfff))
      return false;
    utf8::unchecked::append(code, std::back_inserter(text));
  }
  return used == bytes.size() ||
         (used + 1 == bytes.size() && bytes.back() == kCtrlZ);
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
  // An empty file in UTF-16 is too short for the library to see its mark.
  if (bytes == "\xff\xfe" || bytes == "\xfe\xff") return "";
  rapidjson::MemoryStream stream(bytes.data(), bytes.size());
  Units units(stream);
  const bool is_wide = units.GetType() != rapidjson::kUTF8;
  std::string text = is_wide ? "" : DecodeNarrow(bytes);
  const bool whole = !is_wide || DecodeWide(bytes, units, text);
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    return ErrorAfter(std::string_view{text}.substr(0, zero), file_name,
                      "the file holds a zero byte, so it is binary, damaged "
                      "or UTF-16 without its mark");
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

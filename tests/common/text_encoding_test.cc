#include "common/table/text_encoding.h"

#include <bit>
#include <string>
#include <string_view>

#include "tests/support/support.h"
#include "tests/support/wide_text.h"

namespace boardbench {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The text, or the error.
std::string Decoded(std::string_view bytes) {
  const auto text = table::DecodeText(bytes, "a.toml");
  return text.ok() ? *text : ErrorOf(text);
}

TEST(DecodeText, KeepsUtf8AndDropsItsMarks) {
  EXPECT_EQ(Decoded(""), "");
  EXPECT_EQ(Decoded("größe = 1 😀\n"), "größe = 1 😀\n");
  EXPECT_EQ(Decoded("\uFEFFx"), "x");
  EXPECT_EQ(Decoded("\uFEFF\uFEFFx"), "x");
}

TEST(DecodeText, ReadsWideEncodingsInBothByteOrders) {
  for (const auto order : {std::endian::little, std::endian::big}) {
    EXPECT_EQ(Decoded(WideText(u"\uFEFFn = é😀\r\n"s, order)), "n = é😀\n");
    EXPECT_EQ(Decoded(WideText(u"n = é😀\r\n"s, order)), "n = é😀\n");
    EXPECT_EQ(Decoded(WideText(U"\uFEFFn = é😀\r\n"s, order)), "n = é😀\n");
    EXPECT_EQ(Decoded(WideText(u"\uFEFF"s, order)), "");
    EXPECT_EQ(Decoded(WideText(u"\uFEFF温度\n"s, order) + "\x1a"), "温度\n");
    EXPECT_THAT(Decoded(WideText(u"温度\n1\n"s, order)),
                HasSubstr("save it as plain text in UTF-8"));
  }
}

TEST(DecodeText, FallsBackToWindows1252) {
  EXPECT_EQ(Decoded("caf\xe9 \x80\x96\x9f"), "café €–Ÿ");
  EXPECT_EQ(Decoded("−1 \xb5s"), "−1 µs");
}

TEST(DecodeText, UnifiesLineEndsAndDropsTheDosEndMark) {
  EXPECT_EQ(Decoded("a\r\nb\rc\n\r\rd\r\n\x1a"), "a\nb\nc\n\n\nd\n");
}

TEST(DecodeText, NamesBinaryFormats) {
  const auto says = [](const char* format) {
    return AllOf(StartsWith("a.toml: "), HasSubstr(format),
                 HasSubstr("save it as plain text"));
  };
  EXPECT_THAT(Decoded("PK\x03\x04\x14\0"s), says(".xlsx"));
  EXPECT_THAT(Decoded("\xd0\xcf\x11\xe0\xa1"), says(".xls,"));
  EXPECT_THAT(Decoded("\x1f\x8b\x08"), says("gzip"));
}

TEST(DecodeText, RefusesDamageWithItsLine) {
  EXPECT_THAT(Decoded("first line\r\nsecond\0\0 line"s),
              StartsWith("a.toml:2: the file holds a zero byte"));
  const std::string whole = WideText(u"\uFEFFa\nb\nc"s, std::endian::little);
  EXPECT_THAT(Decoded(whole.substr(0, whole.size() - 1)),
              AllOf(StartsWith("a.toml:3: "), HasSubstr("cut short")));
  EXPECT_THAT(Decoded(whole + "\x3d\xd8x\0"s), HasSubstr("damaged"));
  EXPECT_THAT(Decoded(whole + "\x3d\xd8"), HasSubstr("cut short"));
  EXPECT_THAT(Decoded(whole + "\0\0x\0"s), HasSubstr("zero byte"));
}

}  // namespace
}  // namespace boardbench

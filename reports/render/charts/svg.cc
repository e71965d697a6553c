#include "reports/render/charts/svg.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace boardbench::embedded {
extern const std::string_view kChartStyle;
}  // namespace boardbench::embedded

namespace boardbench::charts {
namespace {

constexpr int kLineHeight = 15;
constexpr int kEllipsisWidth = 10;

bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

// By its first byte, in the widest of the usual fonts.
int CharacterWidth(char byte) {
  const auto among = [&](std::string_view characters) {
    return characters.find(byte) != std::string_view::npos;
  };
  // From U+2000 on come arrows and dashes, then scripts of double width.
  if (static_cast<unsigned char>(byte) >= 0xe2 || among("mwMW%@")) return 10;
  if (among("fijlrtI .,:;'|()[]/\\-")) return 4;
  if (among("=+<>#&~^") || (byte >= 'A' && byte <= 'Z')) return 8;
  return among("acesvxyzk_*") ? 6 : 7;
}

// Returns the height below the last line.
int AddWrapped(std::string_view text, int width, int y, std::string& shapes) {
  std::string line;
  const auto flush = [&] {
    y += kLineHeight;
    shapes += TextShape(0, y - 3, Anchor::kStart, Shorten(line, width));
    line.clear();
  };
  for (const absl::string_view word :
       absl::StrSplit(AbslView(text), ' ', absl::SkipEmpty())) {
    if (!line.empty() && DrawnWidth(absl::StrCat(line, " ", word)) > width)
      flush();
    absl::StrAppend(&line, line.empty() ? "" : " ", word);
  }
  if (!line.empty()) flush();
  return y;
}

}  // namespace

std::string SeriesClass(size_t style) {
  return absl::StrCat("l", style % kSeriesStyles);
}

std::string Escape(std::string_view text) {
  const bool plain = std::all_of(text.begin(), text.end(), [](char c) {
    return c >= ' ' && c <= '~' && c != '&' && c != '<' && c != '>' &&
           c != '"' && c != '\'';
  });
  if (plain) return std::string(text);
  // XML has no way to write U+FFFE and U+FFFF.
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"},
                                               {"<", "&lt;"},
                                               {">", "&gt;"},
                                               {"\"", "&quot;"},
                                               {"'", "&apos;"},
                                               {"\xef\xbf\xbe", "\ufffd"},
                                               {"\xef\xbf\xbf", "\ufffd"}});
}

int DrawnWidth(std::string_view text) {
  int width = 0;
  for (const char byte : text) {
    if (StartsCharacter(byte)) width += CharacterWidth(byte);
  }
  return width;
}

std::string Shorten(std::string_view text, int width) {
  std::string whole = Printable(text);
  if (DrawnWidth(whole) <= width) return whole;
  const std::string_view view = whole;
  const int half = (width - kEllipsisWidth) / 2;
  size_t head = 0;
  while (DrawnWidth(view.substr(0, head + 1)) <= half) ++head;
  size_t tail = view.size();
  while (DrawnWidth(view.substr(tail - 1)) <= half) --tail;
  while (tail < view.size() && !StartsCharacter(view[tail])) ++tail;
  return whole.substr(0, head) + "…" + whole.substr(tail);
}

std::string PathShape(std::string_view css_class, std::string_view steps) {
  if (steps.empty()) return "";
  return absl::StrCat("<path class=\"", AbslView(css_class), "\" d=\"",
                      AbslView(steps), "\"/>");
}

std::string GroupShape(std::string_view css_class, std::string_view shapes) {
  return absl::StrCat("<g class=\"", AbslView(css_class), "\">",
                      AbslView(shapes), "</g>");
}

std::string TextShape(int x, int y, Anchor anchor, std::string_view text) {
  constexpr std::array<const char*, 3> kAnchors = {
      "", R"( text-anchor="middle")", R"( text-anchor="end")"};
  return absl::StrCat("<text x=\"", x, "\" y=\"", y, "\"",
                      kAnchors[static_cast<size_t>(anchor)], ">", Escape(text),
                      "</text>");
}

std::string MarkerSteps(size_t style, int x, int y) {
  // A circle, a square, a triangle, a diamond, a triangle down and a cross.
  constexpr std::array<const char*, kSeriesStyles> kOutlines = {
      "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
      "m-3-3h6v6h-6z",
      "m0-4.5l4 7.5h-8z",
      "m0-4.5l4 4.5-4 4.5-4-4.5z",
      "m0 4.5l-4-7.5h8z",
      "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z"};
  return absl::StrCat("M", x, " ", y, kOutlines[style % kSeriesStyles]);
}

void Legend::Add(std::string_view css_class, std::string_view sample,
                 std::string_view name) {
  constexpr int kSampleWidth = 24;
  constexpr int kGap = 10;
  const std::string shown = Shorten(name, width_ - kSampleWidth);
  const int width = kSampleWidth + DrawnWidth(shown);
  if (x_ > 0 && x_ + width > width_) {
    x_ = 0;
    y_ += kLineHeight;
  }
  absl::StrAppend(&shapes_, "<g class=\"", AbslView(css_class),
                  "\" transform=\"translate(", x_ + 10, " ", y_ + 8, ")\">",
                  AbslView(sample), "</g>",
                  TextShape(x_ + kSampleWidth, y_ + 12, Anchor::kStart, shown));
  x_ += width + kGap;
}

int Legend::bottom() const {
  return shapes_.empty() ? y_ : y_ + kLineHeight + 2;
}

std::string Swatch(std::string_view css_class) {
  return PathShape(css_class, "M-7-5h14v10h-14z");
}

std::string InlineSvg(const Chart& chart) {
  return absl::StrFormat(
      R"(<svg viewBox="0 0 %d %d" role="img" aria-label="%s">%s</svg>)",
      chart.width, chart.height, Escape(chart.title), chart.shapes);
}

std::string SvgDocument(const Chart& chart, const std::string& source) {
  constexpr int kMargin = 12;
  std::string title;
  // Bold letters are wider.
  const int top = AddWrapped(chart.title, chart.width * 2 / 3, 0, title) + 8;
  std::string words;
  int y = top + chart.height + 4;
  for (const Caption& caption : chart.captions)
    y = AddWrapped(caption.text, chart.width, y, words) + 4;
  y = AddWrapped(chart.note, chart.width, y, words) + 4;
  y = AddWrapped(source, chart.width, y, words);
  const int width = chart.width + 2 * kMargin;
  const int height = y + 2 * kMargin;
  return absl::StrCat(
      absl::StrFormat(
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d" role="img">)"
          "\n<title>%s</title>\n<style>\n%s</style>\n"
          R"(<rect width="%d" height="%d" fill="#fff"/>)"
          "\n",
          width, height, width, height, Escape(chart.title),
          AbslView(embedded::kChartStyle), width, height),
      absl::StrFormat(
          "<g transform=\"translate(%d %d)\">\n%s\n<g transform=\"translate(0 "
          "%d)\">%s</g>\n%s\n</g>\n</svg>\n",
          kMargin, kMargin, GroupShape("title", title), top, chart.shapes,
          words));
}

}  // namespace boardbench::charts

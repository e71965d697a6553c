#include "reports/render/text/text_table.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace boardbench::text {
namespace {

constexpr size_t kGap = 2;

bool IsHeading(const std::vector<wording::WordCell>& row) {
  return row.size() == 1 && row[0].style == wording::TextStyle::kBold;
}

}  // namespace

std::string Styled(const std::string& text, wording::TextStyle style,
                   bool colour) {
  if (!colour || style == wording::TextStyle::kPlain || text.empty())
    return text;
  // Cyan for good, as many readers cannot tell green from red.
  constexpr std::array kCodes = {"0", "1", "2", "36", "33", "1;31"};
  return absl::StrCat("\x1b[", kCodes[static_cast<size_t>(style)], "m", text,
                      "\x1b[0m");
}

size_t TextWidth(std::string_view text) {
  return std::count_if(text.begin(), text.end(),
                       [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string TableText(wording::WordTable table, bool colour,
                      EmptyColumns empty) {
  std::vector<size_t> widths(table.header.size());
  const auto measure = [&](std::vector<wording::WordCell>& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      row[i].text = Printable(row[i].text);
      absl::StripTrailingAsciiWhitespace(&row[i].text);
      if (!IsHeading(row))
        widths[i] = std::max(widths[i], TextWidth(row[i].text));
    }
  };
  std::ranges::for_each(table.rows, measure);
  const std::vector<size_t> filled = wording::FilledColumns(table);
  std::vector<wording::WordCell>& header =
      *table.rows.emplace(table.rows.begin());
  for (const std::string& name : table.header)
    header.push_back({name, wording::TextStyle::kFaint});
  measure(header);

  std::string text;
  for (const std::vector<wording::WordCell>& row : table.rows) {
    // Spaces are written only once text follows them.
    size_t spaces = 0;
    for (size_t i = 0; i < row.size(); ++i) {
      if (empty == EmptyColumns::kHidden && std::ranges::count(filled, i) == 0)
        continue;
      const size_t padding =
          IsHeading(row) ? 0 : widths[i] - TextWidth(row[i].text);
      const bool is_number = std::ranges::count(table.numbers, i) > 0;
      if (is_number) spaces += padding;
      if (!row[i].text.empty()) {
        text.append(std::exchange(spaces, 0), ' ');
        text += Styled(row[i].text, row[i].style, colour);
      }
      spaces += kGap + (is_number ? 0 : padding);
    }
    text += '\n';
  }
  return text;
}

std::string Wrapped(const std::string& text, size_t indent,
                    size_t later_indent) {
  const std::vector<std::string> words =
      absl::StrSplit(Printable(text), ' ', absl::SkipEmpty());
  std::string lines;
  size_t column = 0;
  for (const std::string& word : words) {
    size_t spaces = lines.empty() ? indent : 1;
    if (!lines.empty() && column + 1 + TextWidth(word) > kTerminalWidth) {
      lines += '\n';
      column = 0;
      spaces = later_indent;
    }
    lines.append(spaces, ' ').append(word);
    column += spaces + TextWidth(word);
  }
  return lines.empty() ? lines : lines + '\n';
}

std::string Paragraphs(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += Wrapped(line, 0, 2);
  return text;
}

std::string TitledTable(const wording::WordTable& words, bool colour) {
  std::string text = (words.rows.empty() ? "" : TableText(words, colour)) +
                     Paragraphs(words.notes);
  if (words.title.empty() || text.empty()) return text;
  return absl::StrCat(
      Styled(Printable(words.title), wording::TextStyle::kBold, colour), "\n",
      text);
}

wording::WordTable CutToWidth(wording::WordTable& table, size_t names) {
  size_t used = 0;
  size_t cut = 0;
  for (const size_t column : wording::FilledColumns(table)) {
    size_t width = TextWidth(table.header[column]);
    for (const auto& row : table.rows) {
      if (column < row.size())
        width = std::max(width, TextWidth(Printable(row[column].text)));
    }
    used += width + kGap;
    if (cut == 0 && column > names + 1 && used > kTerminalWidth + kGap)
      cut = column;
  }
  if (cut == 0) return {};
  wording::WordTable rest{.header = table.header,
                          .numbers = table.numbers,
                          .notes = std::exchange(table.notes, {})};
  for (auto& row : table.rows) {
    if (row.size() <= cut) continue;
    auto& moved = rest.rows.emplace_back(row);
    std::fill(moved.begin() + names, moved.begin() + cut, wording::WordCell{});
    row.resize(cut);
  }
  return rest;
}

std::string Clipped(const std::string& text, size_t width) {
  std::string clipped = Printable(text);
  if (TextWidth(clipped) <= width) return clipped;
  // Names differ at their ends, and a crash's last words are there.
  const auto after = [&](size_t characters) {
    size_t at = 0;
    for (; (clipped[at] & 0xc0) == 0x80 || characters-- > 0;) ++at;
    return at;
  };
  const size_t from = after(width / 2);
  return clipped.replace(
      from, after(TextWidth(clipped) - (width - 1) / 2) - from, "…");
}

}  // namespace boardbench::text

#include "reports/render/text/text_table.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

constexpr size_t kGap = 2;

std::string CellText(const std::string& text) {
  std::string printable = Printable(text);
  absl::StripTrailingAsciiWhitespace(&printable);
  return printable;
}

std::vector<WordCell> Cells(std::vector<std::string> texts, TextStyle style) {
  std::vector<WordCell> cells;
  cells.reserve(texts.size());
  for (std::string& text : texts) cells.push_back({std::move(text), style});
  return cells;
}

}  // namespace

std::string Styled(const std::string& text, TextStyle style, bool colour) {
  if (!colour || style == TextStyle::kPlain || text.empty()) return text;
  // Cyan for good, as many readers cannot tell green from red.
  constexpr std::array kCodes = {"0", "1", "2", "36", "33", "1;31"};
  return absl::StrCat("\x1b[", kCodes[static_cast<size_t>(style)], "m", text,
                      "\x1b[0m");
}

size_t TextWidth(std::string_view text) {
  return std::count_if(text.begin(), text.end(),
                       [](char byte) { return (byte & 0xc0) != 0x80; });
}

TextTable::TextTable(std::vector<std::string> header) {
  AddStyledRow(Cells(std::move(header), TextStyle::kFaint));
}

void TextTable::AddRow(std::vector<std::string> cells) {
  AddStyledRow(Cells(std::move(cells), TextStyle::kPlain));
}

void TextTable::AddStyledRow(std::vector<WordCell> cells) {
  columns_.resize(std::max(columns_.size(), cells.size()));
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i].text = CellText(cells[i].text);
    columns_[i].width = std::max(columns_[i].width, TextWidth(cells[i].text));
    columns_[i].has_text |= !rows_.empty() && !cells[i].text.empty();
  }
  rows_.push_back({std::move(cells)});
}

void TextTable::AddHeading(const std::string& text) {
  rows_.push_back({{{CellText(text), TextStyle::kBold}}, /*is_heading=*/true});
}

void TextTable::AlignRight(std::initializer_list<size_t> columns) {
  for (const size_t column : columns) {
    columns_.resize(std::max(columns_.size(), column + 1));
    columns_[column].right_aligned = true;
  }
}

std::string TextTable::RenderRow(const Row& row, bool colour) const {
  std::string line;
  // Spaces are written only once text follows them.
  size_t spaces = 0;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const Column& column = columns_[i];
    if (hide_empty_columns_ && !column.has_text) continue;
    const WordCell& cell = row.cells[i];
    const size_t padding = column.width - TextWidth(cell.text);
    if (column.right_aligned) spaces += padding;
    if (!cell.text.empty()) {
      line.append(std::exchange(spaces, 0), ' ');
      line += Styled(cell.text, cell.style, colour);
    }
    spaces += kGap + (column.right_aligned ? 0 : padding);
  }
  return line;
}

std::string TextTable::Render(bool colour) const {
  std::string text;
  for (const Row& row : rows_) {
    text += row.is_heading
                ? Styled(row.cells[0].text, row.cells[0].style, colour)
                : RenderRow(row, colour);
    text += '\n';
  }
  return text;
}

}  // namespace boardbench

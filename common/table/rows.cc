#include "common/table/rows.h"

#include <algorithm>

#include "common/table/cell.h"

namespace boardbench::table {

std::vector<size_t> Row::FilledColumns() const {
  std::vector<size_t> columns;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].text.empty()) columns.push_back(i);
  }
  return columns;
}

bool RowReader::Next(Row& row) {
  row.after_gap = false;
  row.comment = {};
  for (; next_ < text_.size(); row.after_gap = true) {
    row.offset = next_;
    SkipPadding();
    const std::string_view rest = text_.substr(next_);
    if (rest.starts_with('#') || rest.starts_with("```")) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      if (IsComment(line)) {
        if (line.starts_with('#')) row.comment = line;
        next_ += line.size() + 1;
        ++line_;
        continue;
      }
    }
    ReadCells(row);
    if (row.flaw != Row::Flaw::kNone ||
        std::any_of(row.cells.begin(), row.cells.end(),
                    [](const Cell& cell) { return !cell.text.empty(); })) {
      return true;
    }
  }
  return false;
}

void RowReader::Rewind(const Row& row) {
  next_ = row.offset;
  line_ = row.line();
}

// Spreadsheets start a cell with "#" too, and such a row must not vanish.
bool RowReader::IsComment(std::string_view line) const {
  const size_t end = EndOfCell(next_) - next_;
  const std::string_view first = Trim(line.substr(0, end));
  if (IsSpreadsheetError(first)) return false;
  if (end == line.size() || delimiter_ == kWhitespace) return true;
  // "####" or an error in another language, with a number after it.
  const std::string_view second = Trim(
      line.substr(end + 1, EndOfCell(next_ + end + 1) - (next_ + end + 1)));
  return !IsNumber(second) || first.find(' ') != std::string_view::npos ||
         IsNumber(first.substr(1));
}

void RowReader::ReadCells(Row& row) {
  row.cells.clear();
  row.flaw = Row::Flaw::kNone;
  while (true) {
    const size_t start = next_;
    const bool closed = ReadCell(row.cells.emplace_back());
    if (!closed || row.cells.size() > kMostColumns) {
      row.flaw = closed ? Row::Flaw::kTooWide : Row::Flaw::kUnclosedQuote;
      next_ = std::min(text_.find('\n', start), text_.size());
      line_ = row.cells.back().line;
      break;
    }
    if (delimiter_ == kWhitespace) SkipPadding();
    if (next_ == text_.size() || text_[next_] == '\n') break;
    if (delimiter_ != kWhitespace) ++next_;
  }
  ++next_;
  ++line_;
}

bool RowReader::ReadCell(Cell& cell) {
  SkipPadding();
  const size_t start = next_;
  cell.line = line_;
  if (start == text_.size() || text_[start] != '"') {
    next_ = EndOfCell(start);
    cell.text = Trim(text_.substr(start, next_ - start));
    return true;
  }
  size_t close = text_.find('"', start + 1);
  while (close < text_.size() - 1 && text_[close + 1] == '"') {
    close = text_.find('"', close + 2);
  }
  if (close == std::string_view::npos) return false;
  const std::string_view inside = text_.substr(start + 1, close - start - 1);
  const size_t breaks = std::count(inside.begin(), inside.end(), '\n');
  line_ += breaks;
  next_ = EndOfCell(close + 1);
  cell.quoted = Trim(text_.substr(close + 1, next_ - close - 1)).empty();
  cell.text = Trim(cell.quoted ? inside : text_.substr(start, next_ - start));
  // Text may follow a quotation, as in a title. But if that is on a later line,
  // the quote we stopped at opens another cell.
  return cell.quoted || breaks == 0;
}

void RowReader::SkipPadding() {
  while (
      next_ < text_.size() &&
      (text_[next_] == ' ' || (text_[next_] == '\t' && delimiter_ != '\t'))) {
    ++next_;
  }
}

size_t RowReader::EndOfCell(size_t from) const {
  const char also = delimiter_ == kWhitespace ? '\t' : delimiter_;
  while (from < text_.size() && text_[from] != delimiter_ &&
         text_[from] != also && text_[from] != '\n') {
    ++from;
  }
  return from;
}

}  // namespace boardbench::table

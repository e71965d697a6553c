#include "coordinator/inputs/tables/cell_error.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/base/text.h"
#include "common/table/cell.h"

namespace boardbench::tables {
namespace {

// "2024-01-31", "31/01/2024", "12:30".
bool ResemblesDate(std::string_view text) {
  const size_t end = text.find_first_not_of("0123456789");
  if (end == 0 || end == std::string_view::npos) return false;
  const char mark = text[end];
  return mark == ':' || ((mark == '-' || mark == '/' || mark == '.') &&
                         std::count(text.begin(), text.end(), mark) == 2);
}

}  // namespace

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 40;
  size_t end = std::min(text.size(), kLongest);
  while (end > 0 && end < text.size() && (text[end] & 0xc0) == 0x80) --end;
  return absl::StrCat("\"", Printable(text.substr(0, end)),
                      end < text.size() ? "...\"" : "\"");
}

std::string ExplainNonNumber(std::string_view text) {
  if (text.empty()) {
    return "the cell is empty; fill in a number or delete the row";
  }
  const char* why =
      " is not a number; write a number, or delete the row or the column";
  if (table::MarksMissingValue(text)) {
    why = " marks a missing value; fill in a number or delete the row";
  } else if (table::IsInfinity(text)) {
    why = " is not finite; write a finite number or delete the row";
  } else if (table::IsNumber(text)) {
    why = " is out of the range of a 64-bit float; rescale the column";
  } else if (table::LabelsSummary(text)) {
    why = " is not a number and seems to label a totals row; delete the row";
  } else if (ResemblesDate(text)) {
    why =
        " is not a number and may be a date or time; convert it to a number "
        "or delete the column";
  } else if (table::ResemblesValue(text)) {
    why =
        " is not a number; write it plainly, like -1234.5, without a unit, "
        "symbol or brackets";
  }
  return Quoted(text) + why;
}

absl::Status CellErrors::At(const table::Row& row, size_t column,
                            const std::string& message) const {
  const size_t line = row.cells[std::min(column, row.cells.size() - 1)].line;
  const bool named = column < names.size() && !names[column].empty();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%1$s:%2$d:%3$d: line %2$d, column %3$d%4$s: %5$s", Printable(file_name),
      line, column + 1, named ? " (" + Quoted(names[column]) + ")" : "",
      message));
}

absl::Status CellErrors::CheckFlaw(const table::Row& row) const {
  if (row.flaw == table::Row::Flaw::kNone) return absl::OkStatus();
  return At(row, row.cells.size() - 1,
            row.flaw == table::Row::Flaw::kUnclosedQuote
                ? "the quote that opens this cell is never closed; close or "
                  "delete it"
                : absl::StrCat("a row may have at most ", table::kMostColumns,
                               " cells; put each row on a line of its own"));
}

}  // namespace boardbench::tables

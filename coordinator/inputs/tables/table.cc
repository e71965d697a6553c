#include "coordinator/inputs/tables/table.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"
#include "common/table/sample.h"
#include "common/table/text_encoding.h"
#include "coordinator/inputs/tables/decimal_mark.h"
#include "coordinator/inputs/tables/layout.h"

namespace boardbench::tables {
namespace {

absl::Status BadValue(const table::Row& row, size_t column,
                      const Layout& layout, const Notation& notation) {
  const std::string_view text = row.Text(column);
  const std::vector<std::string>& names = layout.errors.names;
  const table::Census census = table::TakeCensus(row);
  std::string message = ExplainNonNumber(text);
  if (column >= row.cells.size()) {
    message = absl::StrCat(
        "the row ends after ", Count(row.cells.size(), "cell"), ", at ",
        Quoted(row.cells.back().text), ", but the table has ",
        layout.columns.back() + 1, "; complete the row or delete it");
  } else if (table::IsNumber(text) &&
             !table::ParseNumber(text, notation.mark)) {
    message = ExplainOtherMark(text, notation);
  } else if (column < names.size() && !text.empty() && text == names[column]) {
    message = Quoted(text) + " repeats the header; delete the row";
  } else if (census.values == 0 && !table::LabelsSummary(text) &&
             !text.empty()) {
    message = Quoted(text) +
              " is not a number; if the line is a note or a footer, delete it "
              "or start it with \"# \"";
  } else if (names.empty() && row.line() == layout.first_row.line() &&
             !table::MarksMissingValue(text)) {
    message += ". If the line is the header, start each name with a letter";
  } else if (row.line() == layout.first_row.line() && census.numbers == 0) {
    message += ". If the line gives units, start it with \"# \"";
  }
  return layout.errors.At(row, column, message);
}

absl::Status StrayValue(const table::Row& row, size_t column,
                        const Layout& layout) {
  // Without names, a gap in the first row passes for an empty column until now.
  if (layout.errors.names.empty() && column < layout.first_row.cells.size() &&
      table::IsNumber(row.Text(column))) {
    return layout.errors.At(layout.first_row, column, ExplainNonNumber(""));
  }
  return layout.errors.At(
      row, column,
      absl::StrCat(Quoted(row.Text(column)),
                   " is an extra cell: this column has no name, and no value "
                   "on line ",
                   layout.first_row.line(),
                   "; delete the cell or fill the column, and quote numbers "
                   "that contain the delimiter"));
}

// Labels are dropped, so they must not hide a totals row or a column of data.
absl::Status CheckLabel(const table::Row& row, size_t column,
                        const Layout& layout) {
  const std::string_view label = row.Text(column);
  if (table::IsInteger(label)) return absl::OkStatus();
  if (table::IsNumber(label)) {
    return layout.errors.At(
        row, column,
        Quoted(label) +
            " is ambiguous: a first column without a name numbers the rows, "
            "but this is no row number; name the column or delete it");
  }
  if (label.empty() || table::LabelsSummary(label) ||
      table::IsInteger(layout.first_row.Text(column))) {
    return layout.errors.At(
        row, column,
        Quoted(label) +
            " is no row label like the others, so this may be a totals row; "
            "delete the row or label it");
  }
  return absl::OkStatus();
}

absl::Status AppendRow(const table::Row& row, const Layout& layout,
                       const Notation& notation, std::vector<double>& values) {
  RETURN_IF_ERROR(layout.errors.CheckFlaw(row));
  auto wanted = layout.columns.begin();
  for (size_t i = 0; i < row.cells.size() || wanted != layout.columns.end();
       ++i) {
    if (wanted != layout.columns.end() && *wanted == i) {
      ++wanted;
      const auto value = table::ParseNumber(row.Text(i), notation.mark);
      if (!value || std::isinf(*value)) {
        return BadValue(row, i, layout, notation);
      }
      values.push_back(*value);
    } else if (i == layout.index) {
      RETURN_IF_ERROR(CheckLabel(row, i, layout));
    } else if (!row.Text(i).empty()) {
      return StrayValue(row, i, layout);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Table> ReadTable(std::string_view bytes,
                                const std::string& file_name) {
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, file_name));
  ASSIGN_OR_RETURN(const Layout layout, FindLayout(text, file_name));
  ASSIGN_OR_RETURN(const Notation notation, FindNotation(layout));
  Table table{.file_name = file_name, .columns = layout.columns.size()};
  if (!layout.errors.names.empty()) {
    for (const size_t column : layout.columns) {
      table.names.push_back(layout.errors.names[column]);
    }
  }
  // Growing by doubling would need up to three times the memory. A value takes
  // at least two bytes, which bounds the guess when most lines are blank.
  const size_t lines = 1 + std::count(text.begin(), text.end(), '\n');
  table.values.reserve(std::min(lines * table.columns, text.size() / 2 + 1));
  table::RowReader reader = layout.reader;
  for (table::Row row; reader.Next(row);) {
    RETURN_IF_ERROR(AppendRow(row, layout, notation, table.values));
  }
  return table;
}

}  // namespace boardbench::tables

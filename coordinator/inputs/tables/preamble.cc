#include "coordinator/inputs/tables/preamble.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/table/cell.h"

namespace boardbench::tables {
namespace {

using Rows = std::span<const table::Row>;

// Whether the row is 0, 1, 2... from `column` on, which is how pandas heads
// columns that have no names.
bool CountsFromZero(const table::Row& row, size_t column) {
  const std::vector<size_t> filled = row.FilledColumns();
  for (size_t i = 0; i < filled.size(); ++i) {
    if (row.Text(column + i) != std::to_string(i)) return false;
  }
  return filled.size() >= 2;
}

// The first sound row, less the damaged ones just above it. `rows.size()` if
// nothing resembles data.
size_t FindFirstDataRow(Rows rows) {
  size_t start = rows.size();
  for (size_t i = 0; i < rows.size(); ++i) {
    const table::Census census = table::TakeCensus(rows[i]);
    if (census.ResemblesData()) start = i;
    if (census.AllNumbers()) break;
  }
  if (start == rows.size()) return start;
  while (start > 0 && table::TakeCensus(rows[start - 1]).ResemblesData())
    --start;
  const bool pandas_header = start == 0 && rows.size() > 1 &&
                             CountsFromZero(rows[0], 1) &&
                             rows[1].Text(0) == "0";
  return pandas_header ? 1 : start;
}

bool IsUnitsRow(const table::Row& row) {
  return std::all_of(
      row.cells.begin(), row.cells.end(), [](const table::Cell& cell) {
        const std::string_view text = cell.text;
        return text.empty() || (text.starts_with('[') && text.ends_with(']')) ||
               (text.starts_with('(') && text.ends_with(')'));
      });
}

// Titles have spaces, colons or dates, which names mostly lack.
bool ResemblesProse(const table::Row& row) {
  const char* const begin = row.cells.front().text.data();
  const std::string_view last = row.Text(row.FilledColumns().back());
  const std::string_view line(begin, last.data() + last.size() - begin);
  return line.find_first_of(" :") != std::string_view::npos ||
         table::TakeCensus(row).values > 0;
}

// "error,error" or "off,NA".
bool ResemblesFailedReading(const table::Row& row) {
  const std::vector<size_t> filled = row.FilledColumns();
  return table::TakeCensus(row).values > 0 ||
         (filled.size() > 1 && row.Text(filled[0]) == row.Text(filled[1]));
}

// Judges the rows above the data by how they line up with its first row.
class RowsAbove {
 public:
  RowsAbove(const table::Sample& sample, size_t start, const CellErrors& errors)
      : rows_(Rows(sample.rows).first(start)),
        columns_(sample.rows[start].FilledColumns()),
        delimiter_(sample.reader.delimiter()),
        errors_(errors) {}

  std::optional<size_t> FindHeader() const {
    if (rows_.empty()) return std::nullopt;
    size_t header = rows_.size() - 1;
    if (header > 0 && IsUnitsRow(rows_[header]) && Fits(rows_[header - 1])) {
      --header;
    }
    if (!Covers(rows_[header])) {
      for (size_t i = header; i-- > 0;) {
        if (Fits(rows_[i])) return i;
      }
      const bool is_title = rows_[header].FilledColumns().size() == 1;
      return is_title ? std::nullopt : std::optional(header);
    }
    // Of two rows of names, the lower may be data with text for numbers.
    while (header > 0 && Fits(rows_[header - 1]) &&
           (ResemblesFailedReading(rows_[header]) ||
            !(rows_[header].after_gap || ResemblesProse(rows_[header - 1])))) {
      --header;
    }
    return header;
  }

  absl::Status CheckNoneIsData(std::optional<size_t> header) const {
    for (const table::Row& row : rows_) RETURN_IF_ERROR(CheckQuotes(row));
    const bool has_names = header && Covers(rows_[*header]);
    for (const table::Row& row : rows_.first(header.value_or(rows_.size()))) {
      RETURN_IF_ERROR(CheckTitle(row, has_names));
    }
    if (!header) return absl::OkStatus();
    for (const table::Row& row : rows_.subspan(*header + 1)) {
      if (IsUnitsRow(row)) continue;
      const size_t column = row.FilledColumns().front();
      return errors_.At(
          row, column,
          absl::StrCat(Quoted(row.Text(column)),
                       " is not a number; correct or delete the row. If line ",
                       rows_[*header].line(),
                       " is a title rather than the header, start it with "
                       "\"# \""));
    }
    return absl::OkStatus();
  }

 private:
  // Whether `row` has text over every value, but perhaps for an index.
  bool Covers(const table::Row& row) const {
    return std::none_of(columns_.begin() + (columns_.size() > 1),
                        columns_.end(),
                        [&](size_t i) { return row.Text(i).empty(); });
  }

  // Whether `row` could be the header, whatever stands below it.
  bool Fits(const table::Row& row) const {
    const std::vector<size_t> filled = row.FilledColumns();
    return filled.size() > 1 && filled.back() == columns_.back() &&
           Covers(row) && !table::TakeCensus(row).ResemblesData();
  }

  // Two stray quotes can turn the rows between them into one cell of text.
  absl::Status CheckQuotes(const table::Row& row) const {
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (row.Text(i).find('\n') == std::string_view::npos) continue;
      table::RowReader inside(row.Text(i), delimiter_);
      for (table::Row hidden; inside.Next(hidden);) {
        if (!table::TakeCensus(hidden).AllNumbers()) continue;
        return errors_.At(row, i,
                          "the quote that opens this cell encloses rows of "
                          "numbers; close it on this line or delete it");
      }
    }
    return absl::OkStatus();
  }

  // Above a header, "Samples,40" is a note. "1,NA" is never one.
  absl::Status CheckTitle(const table::Row& row, bool above_header) const {
    const std::vector<size_t> filled = row.FilledColumns();
    const table::Census census = table::TakeCensus(row);
    const std::string_view first = row.Text(filled.front());
    const bool as_wide = filled.size() == columns_.size();
    const bool starts_as_data =
        table::IsNumber(first) || table::MarksMissingValue(first);
    const bool is_data =
        above_header
            ? as_wide && (starts_as_data || 2 * census.numbers > census.filled)
            : starts_as_data || (as_wide && census.numbers > 0);
    if (!is_data) return absl::OkStatus();
    const auto odd = std::find_if(filled.begin(), filled.end(), [&](size_t i) {
      return !table::IsNumber(row.Text(i));
    });
    const size_t column = odd == filled.end() ? filled.back() + 1 : *odd;
    return errors_.At(row, column,
                      ExplainNonNumber(row.Text(column)) +
                          ". If the line is a title, start it with \"# \"");
  }

  Rows rows_;
  std::vector<size_t> columns_;
  char delimiter_;
  const CellErrors& errors_;
};

// "12,5" as two cells.
bool MayBeSplitDecimal(const table::Row& row) {
  return row.cells.size() <= 2 && table::IsInteger(row.Text(0)) &&
         row.Text(1).find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

absl::StatusOr<Preamble> FindPreamble(const table::Sample& sample,
                                      const CellErrors& errors) {
  const size_t start = FindFirstDataRow(sample.rows);
  // A flaw further down is reported in its turn.
  for (size_t i = 0; i <= start && i < sample.rows.size(); ++i) {
    RETURN_IF_ERROR(errors.CheckFlaw(sample.rows[i]));
  }
  if (start == sample.rows.size()) {
    const table::Row& last = sample.rows.back();
    const size_t column = last.FilledColumns().front();
    return errors.At(
        last, column,
        absl::StrCat("found no row of numbers, only text such as ",
                     Quoted(last.Text(column)),
                     "; add rows of numbers separated by commas, semicolons or "
                     "tabs"));
  }
  const RowsAbove above(sample, start, errors);
  const Preamble preamble{.rows = start, .header = above.FindHeader()};
  RETURN_IF_ERROR(above.CheckNoneIsData(preamble.header));
  return preamble;
}

absl::Status CheckHeaderless(const table::Sample& sample,
                             const Preamble& preamble,
                             const CellErrors& errors) {
  const auto ambiguous = [&](const table::Row& row, size_t column,
                             const char* why) {
    return errors.At(
        row, column,
        absl::StrCat(Quoted(row.Text(column)), " is ambiguous: ", why,
                     "; add a header that names each column"));
  };
  const Rows data = Rows(sample.rows).subspan(preamble.rows);
  if (preamble.rows > 0 && sample.reader.delimiter() == ',' &&
      !data[0].after_gap && data[0].cells.size() == 2) {
    const table::Row& title = sample.rows[preamble.rows - 1];
    if (title.cells.size() == 1 &&
        std::all_of(data.begin(), data.end(), MayBeSplitDecimal)) {
      return ambiguous(title, 0,
                       "it may name a single column with decimal commas, or be "
                       "a title above two columns");
    }
  }
  if (data.size() < 2 || !CountsFromZero(data[0], 0)) return absl::OkStatus();
  for (const size_t column : data[0].FilledColumns()) {
    const auto whole = [&](const table::Row& row) {
      return table::IsInteger(row.Text(column));
    };
    if (std::any_of(data.begin() + 1, data.end(), whole)) continue;
    return ambiguous(data[0], column,
                     "the line counts 0, 1, ..., so it may be data or may "
                     "number the columns");
  }
  return absl::OkStatus();
}

}  // namespace boardbench::tables

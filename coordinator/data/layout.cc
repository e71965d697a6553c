#include "coordinator/data/layout.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/data/cell.h"
#include "coordinator/data/sample.h"

namespace boardbench {
namespace {

using Rows = std::span<const Row>;

constexpr char kAddHeader[] = "put a header with one name for each column";

std::vector<size_t> FilledColumns(const Row& row) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (!row.Text(i).empty()) columns.push_back(i);
  }
  return columns;
}

template <typename Predicate>
bool AllFilledCells(const Row& row, Predicate holds) {
  return std::all_of(row.cells.begin(), row.cells.end(), [&](const Cell& cell) {
    return cell.text.empty() || holds(cell.text);
  });
}

std::vector<std::string> Names(const Row& row) {
  std::vector<std::string> names;
  names.reserve(row.cells.size());
  for (const Cell& cell : row.cells) {
    names.push_back(absl::StrReplaceAll(AbslView(cell.text),
                                        {{"\"\"", "\""}, {"\n", " "}}));
  }
  return names;
}

// Whether the row starts with 0, 1, 2... at `column`, as pandas names columns
// that have no names, and holds nothing else.
bool CountsFromZero(const Row& row, size_t column) {
  if (FilledColumns(row).front() != column) return false;
  for (size_t i = column; i < row.cells.size(); ++i) {
    if (row.Text(i) != std::to_string(i - column)) return false;
  }
  return row.cells.size() >= column + 2;
}

// The first sound row, less the damaged ones just above it. `rows.size()` if
// nothing resembles data.
size_t FindFirstDataRow(Rows rows) {
  size_t start = rows.size();
  for (size_t i = 0; i < rows.size(); ++i) {
    const Census census = TakeCensus(rows[i]);
    if (census.ResemblesData()) start = i;
    if (census.AllNumbers()) break;
  }
  if (start == rows.size()) return start;
  while (start > 0 && TakeCensus(rows[start - 1]).ResemblesData()) --start;
  const bool pandas_header = start == 0 && rows.size() > 1 &&
                             CountsFromZero(rows[0], 1) &&
                             rows[1].Text(0) == "0";
  return pandas_header ? 1 : start;
}

bool IsUnitsRow(const Row& row) {
  return AllFilledCells(row, [](std::string_view text) {
    return (text.starts_with('[') && text.ends_with(']')) ||
           (text.starts_with('(') && text.ends_with(')'));
  });
}

// Whether `row` has text over every value of `data`, but for an index.
bool Covers(const Row& row, const Row& data) {
  const std::vector<size_t> columns = FilledColumns(data);
  return !row.Text(columns.back()).empty() &&
         std::all_of(columns.begin() + 1, columns.end(),
                     [&](size_t i) { return !row.Text(i).empty(); });
}

// Whether `upper` is at least as likely to be the header as the row below it,
// which would then be data with text for numbers.
bool RivalsAsHeader(const Row& upper, const Row& lower, const Row& data,
                    char delimiter) {
  if (TakeCensus(upper).ResemblesData() || !Covers(upper, data) ||
      FilledColumns(upper).back() != FilledColumns(data).back()) {
    return false;
  }
  if (lower.after_gap || FilledColumns(data).size() < 2) return false;
  if (!Covers(lower, data)) return true;
  // Prose has spaces, colons or dates, which names mostly lack.
  const char* const begin = upper.cells.front().text.data();
  const std::string_view last = upper.Text(FilledColumns(upper).back());
  const std::string_view line(begin, last.data() + last.size() - begin);
  return delimiter != kWhitespace && TakeCensus(upper).values == 0 &&
         line.find_first_of(" :") == std::string_view::npos;
}

// The position of the header among the rows above the data.
std::optional<size_t> FindHeader(Rows above, const Row& data, char delimiter) {
  if (above.empty()) return std::nullopt;
  const size_t last = above.size() - 1;
  if (last > 0 &&
      (IsUnitsRow(above[last]) ||
       RivalsAsHeader(above[last - 1], above[last], data, delimiter))) {
    return last - 1;
  }
  const std::vector<size_t> filled = FilledColumns(above[last]);
  const bool is_title = filled.size() == 1 && !Covers(above[last], data);
  return is_title ? std::nullopt : std::optional(last);
}

// numpy.savetxt writes its header as a comment.
std::vector<std::string> NamesFromComment(const Row& data, char delimiter) {
  if (data.comment.empty()) return {};
  Row row;
  if (!RowReader(data.comment.substr(1), delimiter).Next(row)) return {};
  if (row.Text(0).empty()) row.cells[0].text = "#";
  if (FilledColumns(row) != FilledColumns(data) ||
      TakeCensus(row).ResemblesData()) {
    return {};
  }
  return Names(row);
}

// Two stray quotes can turn the rows between them into one cell of text.
absl::Status CheckQuotesHideNoData(const Row& row, const Layout& layout) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (row.Text(i).find('\n') == std::string_view::npos) continue;
    RowReader inside(row.Text(i), layout.reader.delimiter());
    for (Row hidden; inside.Next(hidden);) {
      if (!TakeCensus(hidden).AllNumbers()) continue;
      return layout.errors.At(row, i,
                              "the quote that opens this cell encloses rows of "
                              "numbers; close it on this line or delete it");
    }
  }
  return absl::OkStatus();
}

// Above a header, "Samples,40" is a note. "1,NA" is never one.
absl::Status CheckTitleIsNoData(const Row& row, bool above_header,
                                const Layout& layout) {
  const std::vector<size_t> filled = FilledColumns(row);
  const Census census = TakeCensus(row);
  const std::string_view first = row.Text(filled.front());
  const bool as_wide = filled.size() == FilledColumns(layout.first_row).size();
  const bool starts_as_data = IsNumber(first) || MarksMissingValue(first);
  const bool is_data =
      above_header
          ? as_wide && (starts_as_data || 2 * census.numbers > census.filled)
          : starts_as_data || (as_wide && census.numbers > 0);
  if (!is_data) return absl::OkStatus();
  const auto odd = std::find_if(filled.begin(), filled.end(), [&](size_t i) {
    return !IsNumber(row.Text(i));
  });
  const size_t column = odd == filled.end() ? filled.back() + 1 : *odd;
  return layout.errors.At(
      row, column,
      absl::StrCat(ExplainNonNumber(row.Text(column)),
                   ". If the line is a title, start it with \"# \""));
}

// Files without a header that read as well in another way.
absl::Status CheckHeaderless(Rows above, Rows data, const Layout& layout) {
  const auto is_split_decimal = [](const Row& row) {
    return row.cells.size() <= 2 && IsInteger(row.Text(0)) &&
           row.Text(1).find_first_not_of("0123456789") ==
               std::string_view::npos;
  };
  if (!above.empty() && above.back().cells.size() == 1 && !data[0].after_gap &&
      layout.reader.delimiter() == ',' &&
      std::all_of(data.begin(), data.end(), is_split_decimal)) {
    return layout.errors.At(
        above.back(), 0,
        absl::StrCat(Quoted(above.back().Text(0)),
                     " is ambiguous: it may name a single column with decimal "
                     "commas, or be a title above two columns; ",
                     kAddHeader, " above the numbers"));
  }
  if (data.size() < 2 || !CountsFromZero(data[0], 0)) return absl::OkStatus();
  for (size_t i = 0; i < data[0].cells.size(); ++i) {
    if (std::any_of(data.begin() + 1, data.end(),
                    [&](const Row& row) { return IsInteger(row.Text(i)); })) {
      continue;
    }
    return layout.errors.At(
        data[0], i,
        absl::StrCat(Quoted(data[0].Text(i)),
                     " is ambiguous: the line counts 0, 1, ... and may be "
                     "data or number the columns; ",
                     kAddHeader, " above it or in its place"));
  }
  return absl::OkStatus();
}

// Takes the names from `header`, and the index from its gap.
absl::Status ApplyHeader(const Row& header, Layout& layout) {
  const Row& data = layout.first_row;
  std::vector<std::string>& names = layout.errors.names;
  names = Names(header);
  // R's write.table quotes its row labels and leaves no gap above them.
  if (data.cells.size() == names.size() + 1 && data.cells[0].quoted &&
      !data.cells.back().quoted && !data.cells.back().text.empty()) {
    names.insert(names.begin(), "");
  }
  const std::vector<size_t> filled = FilledColumns(data);
  if (filled.back() >= names.size()) {
    return layout.errors.At(
        data, filled.back(),
        absl::StrCat(
            "the row has ", Count(filled.back() + 1, "cell"), ", up to ",
            Quoted(data.Text(filled.back())), ", but the header on line ",
            header.line(), " has ", names.size(),
            "; name every column, and quote numbers that contain the "
            "delimiter. If that line is a title, start it with \"# \""));
  }
  const auto unnamed = [&](size_t i) { return names[i].empty(); };
  if ((unnamed(filled[0]) || names[filled[0]] == "Unnamed: 0") &&
      filled.size() > 1 &&
      std::none_of(filled.begin() + 1, filled.end(), unnamed) &&
      std::all_of(names.begin(), names.begin() + filled[0],
                  [](const std::string& name) { return name.empty(); })) {
    layout.index = filled[0];
  }
  return absl::OkStatus();
}

std::vector<size_t> DataColumns(const Layout& layout) {
  const std::vector<std::string>& names = layout.errors.names;
  std::vector<size_t> columns;
  for (size_t i = 0; i < std::max(names.size(), layout.first_row.cells.size());
       ++i) {
    const bool named = i < names.size() && !names[i].empty();
    if (i != layout.index && (named || !layout.first_row.Text(i).empty())) {
      columns.push_back(i);
    }
  }
  return columns;
}

}  // namespace

absl::StatusOr<Layout> FindLayout(std::string_view text,
                                  const std::string& file_name) {
  const Sample sample = TakeSample(text);
  const Rows rows = sample.rows;
  Layout layout{.reader = sample.reader, .errors = {.file_name = file_name}};
  if (rows.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        Printable(file_name),
        ": the file is empty or all comments; add rows of numbers"));
  }
  const size_t start = FindFirstDataRow(rows);
  // A flawed row is the last, and a later one than this is the reader's matter.
  if (start + 1 >= rows.size()) {
    RETURN_IF_ERROR(layout.errors.CheckFlaw(rows.back()));
  }
  if (start == rows.size()) {
    return layout.errors.At(
        rows.back(), 0,
        absl::StrCat("found no row of numbers, only text such as ",
                     Quoted(rows.back().Text(FilledColumns(rows.back())[0])),
                     "; add rows of numbers separated by commas, semicolons or "
                     "tabs"));
  }
  const char delimiter = sample.reader.delimiter();
  const Rows above = rows.first(start);
  layout.first_row = rows[start];
  const std::optional<size_t> header =
      FindHeader(above, rows[start], delimiter);
  for (size_t i = 0; i < start; ++i) {
    RETURN_IF_ERROR(CheckQuotesHideNoData(rows[i], layout));
    if (header && i >= *header) continue;
    RETURN_IF_ERROR(CheckTitleIsNoData(
        rows[i], header && Covers(rows[*header], rows[start]), layout));
  }
  if (header) {
    RETURN_IF_ERROR(ApplyHeader(rows[*header], layout));
  } else {
    layout.errors.names = NamesFromComment(rows[start], delimiter);
  }
  if (header && *header + 1 < start && !IsUnitsRow(above.back())) {
    const size_t column = FilledColumns(above.back())[0];
    return layout.errors.At(
        above.back(), column,
        absl::StrCat(Quoted(above.back().Text(column)),
                     " is not a number; correct or delete the row. If it is "
                     "the header, start line ",
                     rows[*header].line(), " with \"# \""));
  }
  if (layout.errors.names.empty()) {
    RETURN_IF_ERROR(CheckHeaderless(above, rows.subspan(start), layout));
  }
  layout.columns = DataColumns(layout);
  layout.reader.Rewind(layout.first_row);
  return layout;
}

}  // namespace boardbench

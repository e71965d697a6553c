#include "coordinator/inputs/tables/layout.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/sample.h"
#include "coordinator/inputs/tables/preamble.h"

namespace boardbench::tables {
namespace {

std::vector<std::string> Names(const table::Row& row) {
  std::vector<std::string> names;
  names.reserve(row.cells.size());
  for (const table::Cell& cell : row.cells) {
    names.push_back(absl::StrReplaceAll(AbslView(cell.text),
                                        {{"\"\"", "\""}, {"\n", " "}}));
  }
  return names;
}

// numpy.savetxt writes its header as a comment.
std::vector<std::string> NamesFromComment(const table::Row& data,
                                          char delimiter) {
  if (data.comment.empty()) return {};
  table::Row row;
  if (!table::RowReader(data.comment.substr(1), delimiter).Next(row)) return {};
  if (row.Text(0).empty()) row.cells[0].text = "#";
  if (row.FilledColumns() != data.FilledColumns() ||
      table::TakeCensus(row).ResemblesData()) {
    return {};
  }
  return Names(row);
}

// Takes the names from `header`, and the index from its gap.
absl::Status ApplyHeader(const table::Row& header, Layout& layout) {
  const table::Row& data = layout.first_row;
  std::vector<std::string>& names = layout.errors.names;
  names = Names(header);
  // R's write.table quotes its row labels and leaves no gap above them.
  if (data.cells.size() == names.size() + 1 && data.cells[0].quoted &&
      !data.cells.back().quoted && !data.cells.back().text.empty()) {
    names.insert(names.begin(), "");
  }
  const std::vector<size_t> filled = data.FilledColumns();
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
  const table::Sample sample = table::TakeSample(text);
  if (sample.rows.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        Printable(file_name),
        ": the file is empty or all comments; add rows of numbers"));
  }
  Layout layout{.reader = sample.reader, .errors = {.file_name = file_name}};
  ASSIGN_OR_RETURN(const Preamble preamble,
                   FindPreamble(sample, layout.errors));
  layout.first_row = sample.rows[preamble.rows];
  if (preamble.header) {
    RETURN_IF_ERROR(ApplyHeader(sample.rows[*preamble.header], layout));
  } else {
    layout.errors.names =
        NamesFromComment(layout.first_row, sample.reader.delimiter());
  }
  if (layout.errors.names.empty()) {
    RETURN_IF_ERROR(CheckHeaderless(sample, preamble, layout.errors));
  }
  layout.columns = DataColumns(layout);
  layout.reader.Rewind(layout.first_row);
  return layout;
}

}  // namespace boardbench::tables

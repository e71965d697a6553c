#include "coordinator/inputs/samples/label_table.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"
#include "common/table/sample.h"
#include "coordinator/inputs/samples/input_set.h"

namespace boardbench::samples {
namespace {

using Cells = std::vector<std::string>;

// The likeliest first, in lower case and with letters alone.
constexpr std::string_view kLabelHeadings[] = {
    "truelabel", "groundtruth", "label",    "labels",    "labelid",
    "labelidx",  "labelindex",  "classid",  "classidx",  "classindex",
    "target",    "categoryid",  "ytrue",    "truth",     "gt",
    "class",     "classes",     "category", "labelname", "classname",
    "y"};
constexpr std::string_view kIndexHeadings[] = {
    "", "unnamed", "index", "idx", "id", "row", "no", "nr", "imageid"};
constexpr size_t kMostLabelColumns = 2000;

std::string Letters(std::string heading) {
  std::erase_if(heading, [](char c) {
    return absl::ascii_isascii(c) && !absl::ascii_isalpha(c);
  });
  return absl::AsciiStrToLower(heading);
}

size_t RankOf(const std::string& heading) {
  return absl::c_find(kLabelHeadings, Letters(heading)) -
         std::begin(kLabelHeadings);
}

bool HeadsLabels(const std::string& heading) {
  return RankOf(heading) < std::size(kLabelHeadings);
}

// As "target" or "y" could.
bool CannotNameAClass(const std::string& heading) {
  return absl::StartsWithIgnoreCase(heading, "label") ||
         absl::StartsWithIgnoreCase(heading, "class");
}

bool NamesImage(std::string_view cell) { return IsImageName(cell); }

table::SplitScore RateLabels(const table::Sample& sample) {
  table::SplitScore score = {};
  for (const table::Row& row : sample.rows) {
    if (row.cells.size() < 2) continue;
    const table::Census census = table::TakeCensus(row);
    score[0] += census.AllNumbers() ||
                absl::c_any_of(row.cells, [](const table::Cell& cell) {
                  return NamesImage(cell.text);
                });
    score[1] += census.numbers > 0;
    ++score[2];
  }
  return score;
}

// Between spaces, a file's name and a class's may have spaces of their own.
void JoinWords(Cells& row) {
  const auto file = absl::c_find_if(row, NamesImage);
  if (file == row.end()) return;
  const bool label_first = file + 1 == row.end();
  const auto cut = label_first ? row.begin() + 1 : file + 1;
  if (!label_first && row.end() - cut > 1 &&
      std::any_of(cut, row.end(), table::IsNumber))
    return;
  row = {absl::StrJoin(row.begin(), cut, " "),
         absl::StrJoin(cut, row.end(), " ")};
}

absl::StatusOr<std::vector<Cells>> ReadRows(std::string_view text,
                                            const std::string& name) {
  table::Sample sample = table::TakeSample(text, RateLabels);
  if (!sample.rows.empty()) sample.reader.Rewind(sample.rows.front());
  std::vector<Cells> rows;
  for (table::Row row; sample.reader.Next(row);) {
    if (row.cells.size() > kMostLabelColumns) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, ":", row.line(), ": the row has more than the limit of ",
          kMostLabelColumns, " cells; give each input a row of its own"));
    }
    Cells& cells = rows.emplace_back();
    for (const table::Cell& cell : row.cells)
      cells.push_back(
          absl::StrReplaceAll(AbslView(cell.text), {{"\"\"", "\""}}));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (sample.reader.delimiter() == table::kWhitespace &&
        absl::c_none_of(row.cells, std::mem_fn(&table::Cell::quoted)))
      JoinWords(cells);
  }
  return rows;
}

struct Column {
  std::string heading;
  // One for each row.
  Cells cells;

  bool IsMostlyNumbers() const {
    return 2 * absl::c_count_if(cells, table::IsNumber) >= std::ssize(cells);
  }
  bool Counts() const { return CountsIn(cells); }
  bool CountsOutOfOrder() const {
    Cells sorted = cells;
    absl::c_sort(sorted, [](const auto& a, const auto& b) {
      return std::pair(a.size(), std::string_view(a)) <
             std::pair(b.size(), std::string_view(b));
    });
    return !Counts() && CountsIn(sorted);
  }
  size_t Distinct() const {
    return std::set(cells.begin(), cells.end()).size();
  }

 private:
  static bool CountsIn(const Cells& numbers) {
    size_t next = numbers.front() == "1" ? 1 : 0;
    return absl::c_all_of(numbers, [&](const std::string& cell) {
      return cell == absl::StrCat(next++);
    });
  }
};

class Grid {
 public:
  explicit Grid(std::vector<Cells> rows) : rows_(std::move(rows)) {
    if (rows_.empty()) return;
    const auto has = [](const auto& wanted) {
      return
          [&wanted](const Cells& row) { return absl::c_any_of(row, wanted); };
    };
    auto data = absl::c_find_if(rows_, has(NamesImage));
    if (data == rows_.end()) {
      // Titles may stand above the header, but no numbers.
      const auto numbers = absl::c_find_if(rows_, has(table::IsNumber));
      const auto header = std::find_if(
          rows_.begin(),
          std::min(numbers, rows_.begin() + std::min<size_t>(rows_.size(), 4)),
          has(HeadsLabels));
      data = header != rows_.end() && absl::c_any_of(*header, HeadsLabels) &&
                     header < numbers
                 ? header + 1
                 : rows_.begin() + (numbers == rows_.begin() + 1 ? 1 : 0);
      // pandas heads a column that has no name with its number.
      if (rows_.size() > 1 && rows_[0] == Cells{"", "0"})
        data = rows_.begin() + 1;
    }
    if (data != rows_.begin()) {
      // A row of units or notes may stand below the header.
      const auto headed = std::find_if(std::make_reverse_iterator(data),
                                       rows_.rend(), has(HeadsLabels));
      header_ = headed == rows_.rend() ? *(data - 1) : *headed;
    }
    rows_.erase(rows_.begin(), data);
    if (rows_.empty()) return;
    // R leaves no gap above its row names.
    if (!header_.empty() && header_.size() + 1 == rows_[0].size() &&
        table::IsInteger(rows_[0][0]))
      header_.insert(header_.begin(), "");
  }

  bool has_header() const { return !header_.empty(); }

  // Those that the first row or the header fills.
  std::vector<Column> Columns() const {
    std::vector<Column> columns;
    if (rows_.empty()) return columns;
    for (size_t i = 0; i < std::max(header_.size(), rows_[0].size()); ++i) {
      Column column{i < header_.size() ? header_[i] : ""};
      if (!HeadsLabels(column.heading) &&
          (i >= rows_[0].size() || rows_[0][i].empty()))
        continue;
      for (const Cells& row : rows_)
        column.cells.push_back(i < row.size() ? row[i] : "");
      columns.push_back(std::move(column));
    }
    return columns;
  }

  // Then Columns would be far larger than the file.
  bool IsRagged() const {
    size_t cells = 0;
    for (const Cells& row : rows_) cells += row.size();
    return !rows_.empty() &&
           rows_.size() * std::max(header_.size(), rows_[0].size()) >
               10 * cells + 100'000;
  }

 private:
  std::vector<Cells> rows_;
  Cells header_;
};

// With their endings, else without, as in Kaggle's "id,label".
std::vector<Column>::iterator FindFiles(std::vector<Column>& columns,
                                        const std::vector<os::Path>& images) {
  const auto whole = absl::c_find_if(columns, [](const Column& column) {
    return NamesImage(column.cells.front());
  });
  if (whole != columns.end() || images.empty() || columns.size() < 2)
    return whole;
  return absl::c_find_if(columns, [&](const Column& column) {
    const std::set<std::string> names(column.cells.begin(), column.cells.end());
    return !Letters(column.heading).empty() && !HeadsLabels(column.heading) &&
           absl::c_all_of(images, [&](const os::Path& image) {
             return names.contains(image.stem());
           });
  });
}

// By its heading. Else the only one that is left, once those that merely number
// the rows or never change are set aside. Null if that does not settle it.
const Column* FindLabels(const std::vector<Column>& columns) {
  std::vector<const Column*> left;
  left.reserve(columns.size());
  for (const Column& column : columns) left.push_back(&column);
  const auto keep = [&](const auto& wanted) {
    if (absl::c_any_of(left, wanted)) std::erase_if(left, std::not_fn(wanted));
  };
  keep([](const Column* column) { return HeadsLabels(column->heading); });
  if (!left.empty() && HeadsLabels(left[0]->heading)) {
    // A number needs no list of names to go by.
    keep([](const Column* column) { return column->IsMostlyNumbers(); });
    return *absl::c_min_element(left, [](const Column* a, const Column* b) {
      return RankOf(a->heading) < RankOf(b->heading);
    });
  }
  if (absl::c_any_of(
          left, [](const Column* column) { return !column->heading.empty(); }))
    keep([](const Column* column) {
      return !absl::c_linear_search(kIndexHeadings, Letters(column->heading));
    });
  // Row numbers come first.
  if (left.size() > 1 && left[0]->Counts()) left.erase(left.begin());
  keep([](const Column* column) { return column->Distinct() > 1; });
  return left.size() == 1 ? left[0] : nullptr;
}

}  // namespace

absl::StatusOr<std::optional<LabelTable>> ReadLabelTable(
    std::string_view text, const std::string& name,
    const std::vector<os::Path>& images) {
  ASSIGN_OR_RETURN(std::vector<Cells> rows, ReadRows(text, name));
  const Grid grid(std::move(rows));
  if (grid.IsRagged())
    return absl::InvalidArgumentError(
        name + " has rows far shorter than its first; fill them");
  std::vector<Column> columns = grid.Columns();
  LabelTable table;
  if (const auto files = FindFiles(columns, images); files != columns.end()) {
    table.files = std::move(files->cells);
    columns.erase(files);
  }
  const Column* labels = FindLabels(columns);
  if (table.files.empty()) {
    const bool numbers =
        labels != nullptr
            ? labels->IsMostlyNumbers()
            : absl::c_all_of(columns, std::mem_fn(&Column::IsMostlyNumbers));
    const bool headed =
        labels != nullptr && HeadsLabels(labels->heading) &&
        (columns.size() > 1 || labels->Distinct() < labels->cells.size() ||
         CannotNameAClass(labels->heading));
    if (columns.empty() ||
        (!numbers && !headed && !(grid.has_header() && labels == nullptr)))
      return std::nullopt;
    if (labels != nullptr && labels != &columns[0] &&
        columns[0].CountsOutOfOrder()) {
      return absl::InvalidArgumentError(absl::StrCat(
          name,
          " is ambiguous: its first column numbers the rows in another order "
          "than they stand in; sort by that column, or delete it"));
    }
  }
  if (labels == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat(
        name,
        columns.empty()
            ? " has no column of labels"
            : " is ambiguous: several columns could hold the labels",
        "; put a header above them, and call the right one \"label\""));
  }
  table.labels = labels->cells;
  return table;
}

}  // namespace boardbench::samples

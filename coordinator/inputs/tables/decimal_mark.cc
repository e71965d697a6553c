#include "coordinator/inputs/tables/decimal_mark.h"

#include <cmath>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::tables {
namespace {

const char* Name(table::DecimalMark mark) {
  return mark == table::DecimalMark::kPoint ? "point" : "comma";
}

std::string Witness(const table::Cell& cell) {
  return absl::StrCat(Quoted(cell.text), " on line ", cell.line);
}

bool Holds(std::string_view text, table::DecimalMark mark) {
  return text.find(static_cast<char>(mark)) != std::string_view::npos;
}

// What the cells that read both ways, such as "1,234", have shown so far.
class Doubts {
 public:
  explicit Doubts(const Layout& layout)
      : layout_(layout), columns_(layout.columns.back() + 1) {}

  void AddTwofold(const table::Row& row, size_t column) {
    const std::string_view text = row.Text(column);
    std::optional<Place>& first =
        Holds(text, table::DecimalMark::kPoint) ? point_ : comma_;
    if (!first) first = Place{row.cells[column], column};
    columns_[column].twofold = true;
  }

  void AddWhole(double value, size_t column) {
    any_whole_ = true;
    columns_[column].hundreds |=
        std::abs(value) >= 100 && std::abs(value) < 1000;
  }

  // For a table in which no cell decides.
  absl::StatusOr<Notation> Resolve() const {
    if (!point_ && !comma_) return Notation();
    const table::DecimalMark mark =
        comma_ ? table::DecimalMark::kComma : table::DecimalMark::kPoint;
    const Place& place = comma_ ? *comma_ : *point_;
    if ((point_ && comma_) || !IsOrdinary(mark)) return Ambiguous(place);
    return Notation{mark, Witness(place.cell)};
  }

  // OK unless a cell such as "1.234" was seen.
  absl::Status CheckNoTwofoldPoint() const {
    return point_ ? Ambiguous(*point_) : absl::OkStatus();
  }

 private:
  struct Place {
    table::Cell cell;
    size_t column;
  };
  struct Column {
    bool twofold = false;
    bool hundreds = false;
  };

  bool IsOrdinary(table::DecimalMark mark) const {
    const char delimiter = layout_.reader.delimiter();
    const bool point = mark == table::DecimalMark::kPoint;
    if (delimiter == ',' || delimiter == table::kWhitespace) return point;
    // Semicolons go with decimal commas, unless a program wrote every number
    // to three places.
    if (delimiter == ';' && point) return !any_whole_;
    if (delimiter != ';' && !point) return false;
    // "950" beside "1,050" is how a column of thousands looks.
    for (const Column& column : columns_) {
      if (column.twofold && column.hundreds) return false;
    }
    return true;
  }

  absl::Status Ambiguous(const Place& place) const {
    const absl::string_view text = AbslView(place.cell.text);
    return layout_.errors.At(
        table::Row{.cells = {place.cell}}, place.column,
        absl::StrCat(
            Quoted(place.cell.text), " is ambiguous: it may mean ",
            absl::StrReplaceAll(text, {{",", ""}, {".", ""}}),
            " or have three decimals, and nothing in the file decides; save "
            "the file without thousands separators or, if these are decimals, "
            "write this one as ",
            Quoted(absl::StrCat(text, "0"))));
  }

  const Layout& layout_;
  std::vector<Column> columns_;
  std::optional<Place> point_;
  std::optional<Place> comma_;
  bool any_whole_ = false;
};

}  // namespace

absl::StatusOr<Notation> FindNotation(const Layout& layout) {
  Doubts doubts(layout);
  // In a comma-separated file, one "1,5" is too weak a reason to read every
  // "1.234" as thousands. That takes a "1.234,5".
  std::optional<Notation> weak;
  table::RowReader reader = layout.reader;
  for (table::Row row; reader.Next(row);) {
    for (const size_t column : layout.columns) {
      if (column >= row.cells.size()) break;
      const table::Cell& cell = row.cells[column];
      const auto point =
          table::ParseNumber(cell.text, table::DecimalMark::kPoint);
      const auto comma =
          table::IsInteger(cell.text)
              ? point
              : table::ParseNumber(cell.text, table::DecimalMark::kComma);
      if (point && comma) {
        *point == *comma ? doubts.AddWhole(*point, column)
                         : doubts.AddTwofold(row, column);
      } else if (point) {
        return weak.value_or(
            Notation{table::DecimalMark::kPoint, Witness(cell)});
      } else if (comma) {
        if (!weak) weak = Notation{table::DecimalMark::kComma, Witness(cell)};
        if (reader.delimiter() != ',' ||
            Holds(cell.text, table::DecimalMark::kPoint)) {
          return *weak;
        }
      }
    }
  }
  if (!weak) return doubts.Resolve();
  RETURN_IF_ERROR(doubts.CheckNoTwofoldPoint());
  return *weak;
}

std::string ExplainOtherMark(std::string_view text, const Notation& notation) {
  return absl::StrCat(
      Quoted(text), " implies a decimal ", Name(table::Other(notation.mark)),
      ", but ", notation.witness, " implies a decimal ", Name(notation.mark),
      "; use one decimal mark in the whole file");
}

}  // namespace boardbench::tables

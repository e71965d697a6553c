// SplitTarget, which table.h declares.

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"
#include "coordinator/inputs/tables/cell_error.h"
#include "coordinator/inputs/tables/table.h"

namespace boardbench::tables {
namespace {

template <typename... Parts>
absl::Status Refuse(const Table& table, const Parts&... parts) {
  return absl::InvalidArgumentError(
      Printable(absl::StrCat(table.file_name, ": ", parts...)));
}

// An exact match hides those that differ in case.
std::vector<size_t> ColumnsNamed(const Table& table, std::string_view name) {
  std::vector<size_t> exact;
  std::vector<size_t> any_case;
  for (size_t i = 0; i < table.names.size(); ++i) {
    if (table.names[i] == name) exact.push_back(i);
    if (absl::EqualsIgnoreCase(table.names[i], AbslView(name))) {
      any_case.push_back(i);
    }
  }
  return exact.empty() ? any_case : exact;
}

absl::StatusOr<size_t> FindByName(const Table& table, std::string_view name) {
  if (table.names.empty()) {
    return Refuse(
        table, "the file has no header, so no column is named ", Quoted(name),
        "; add a header, or give target as a number from 1 to ", table.columns);
  }
  const std::vector<size_t> found = ColumnsNamed(table, name);
  if (found.size() > 1) {
    return Refuse(table, "columns ", found[0] + 1, " and ", found[1] + 1,
                  " are both named ", Quoted(name),
                  "; rename one, or give target as a number");
  }
  if (!found.empty()) return found[0];
  return Refuse(table, "no column is named ", Quoted(name), "; ",
                table::IsInteger(name)
                    ? "write a column's number without quotes"
                    : SuggestName(name, table.names));
}

absl::StatusOr<size_t> FindColumn(const Table& table,
                                  const ColumnChoice& choice) {
  if (const auto* name = std::get_if<std::string>(&choice)) {
    return FindByName(table, table::Trim(*name));
  }
  const int* number = std::get_if<int>(&choice);
  if (number == nullptr) return table.columns - 1;
  if (*number < 1 || static_cast<size_t>(*number) > table.columns) {
    return Refuse(table, "there is no column ", *number,
                  "; give target as a number from 1 to ", table.columns);
  }
  return *number - 1;
}

}  // namespace

absl::StatusOr<catalog::Dataset> SplitTarget(const Table& table,
                                             const ColumnChoice& target) {
  if (table.columns < 2) {
    return Refuse(table,
                  "the table has only one column of data, and training needs a "
                  "feature and a target; add a column, separated by a comma, "
                  "semicolon or tab");
  }
  ASSIGN_OR_RETURN(const size_t column, FindColumn(table, target));
  catalog::Dataset dataset{.features = table.columns - 1};
  dataset.x.reserve(table.rows() * dataset.features);
  dataset.y.reserve(table.rows());
  for (size_t i = 0; i < table.rows(); ++i) {
    const double* const row = &table.values[i * table.columns];
    dataset.x.insert(dataset.x.end(), row, row + column);
    dataset.x.insert(dataset.x.end(), row + column + 1, row + table.columns);
    dataset.y.push_back(row[column]);
  }
  return dataset;
}

}  // namespace boardbench::tables

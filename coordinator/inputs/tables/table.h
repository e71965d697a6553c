// A user's table of numbers, from CSV and its relatives. docs/reference/data.md
// says what is accepted.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_TABLES_TABLE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_TABLES_TABLE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "workloads/catalog/dataset.h"

namespace boardbench::tables {

// Without the file's empty columns and index column.
struct Table {
  // For messages.
  std::string file_name;
  size_t columns = 0;
  // One for each column, or none if the file has no header.
  std::vector<std::string> names;
  // Row after row, all finite.
  std::vector<double> values;

  size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
};

// A table of at least one row, or InvalidArgument. A message about a cell
// starts with "FILE:LINE:COLUMN: ". `file_name` is for messages only.
absl::StatusOr<Table> ReadTable(std::string_view bytes,
                                const std::string& file_name);

// The last column, a column by its name, or one by its number from 1.
using ColumnChoice = std::variant<std::monostate, std::string, int>;

// The chosen column becomes y, and the others, in order, x.
absl::StatusOr<catalog::Dataset> SplitTarget(const Table& table,
                                             const ColumnChoice& target);

}  // namespace boardbench::tables

#endif  // BOARDBENCH_COORDINATOR_INPUTS_TABLES_TABLE_H_

// Where the numbers are in a table: below which title and header, and in which
// columns.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_TABLES_LAYOUT_H_
#define BOARDBENCH_COORDINATOR_INPUTS_TABLES_LAYOUT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/table/rows.h"
#include "coordinator/inputs/tables/cell_error.h"

namespace boardbench::tables {

struct Layout {
  // At the first row of data.
  table::RowReader reader;
  table::Row first_row;
  // Holds the names of the columns, if there is a header.
  CellErrors errors;
  // The positions of the columns of data, ascending and never empty.
  std::vector<size_t> columns;
  // The unnamed column of row labels that pandas and R write.
  std::optional<size_t> index;
};

// The result points into `text`.
absl::StatusOr<Layout> FindLayout(std::string_view text,
                                  const std::string& file_name);

}  // namespace boardbench::tables

#endif  // BOARDBENCH_COORDINATOR_INPUTS_TABLES_LAYOUT_H_

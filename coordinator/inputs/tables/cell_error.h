// Errors that point at a cell of a table.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_TABLES_CELL_ERROR_H_
#define BOARDBENCH_COORDINATOR_INPUTS_TABLES_CELL_ERROR_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/table/rows.h"

namespace boardbench::tables {

// In quotes, shortened, and safe for a terminal.
std::string Quoted(std::string_view text);

// Why `text` is not a finite number, and what to do about it.
std::string ExplainNonNumber(std::string_view text);

struct CellErrors {
  std::string file_name;
  // By position in the file. Empty where a column has no name.
  std::vector<std::string> names;

  // `FILE:LINE:COLUMN: line 3, column 2 ("y"): message`. `column` counts from
  // 0 here and from 1 in the message.
  absl::Status At(const table::Row& row, size_t column,
                  const std::string& message) const;

  // OK if the row has no flaw.
  absl::Status CheckFlaw(const table::Row& row) const;
};

}  // namespace boardbench::tables

#endif  // BOARDBENCH_COORDINATOR_INPUTS_TABLES_CELL_ERROR_H_

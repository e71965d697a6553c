// Tells the title and header of a table from its data.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_TABLES_PREAMBLE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_TABLES_PREAMBLE_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "common/table/sample.h"
#include "coordinator/inputs/tables/cell_error.h"

namespace boardbench::tables {

struct Preamble {
  // How many rows of the sample come before the data.
  size_t rows = 0;
  // Which of them is the header.
  std::optional<size_t> header;
};

// `sample` has at least one row. A row that may be data is never passed over:
// it either counts as data or is refused here.
absl::StatusOr<Preamble> FindPreamble(const table::Sample& sample,
                                      const CellErrors& errors);

// Refuses a table without names if it reads just as well as one with them.
absl::Status CheckHeaderless(const table::Sample& sample,
                             const Preamble& preamble,
                             const CellErrors& errors);

}  // namespace boardbench::tables

#endif  // BOARDBENCH_COORDINATOR_INPUTS_TABLES_PREAMBLE_H_

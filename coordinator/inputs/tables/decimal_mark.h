// Whether a table's numbers have decimal points or decimal commas.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_TABLES_DECIMAL_MARK_H_
#define BOARDBENCH_COORDINATOR_INPUTS_TABLES_DECIMAL_MARK_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/table/cell.h"
#include "coordinator/inputs/tables/layout.h"

namespace boardbench::tables {

struct Notation {
  table::DecimalMark mark = table::DecimalMark::kPoint;
  // The cell that shows it, for messages: `"1.5" on line 2`.
  std::string witness;
};

// One mark holds for the whole table. The first number that reads only one way
// decides. If there is none, "1,234" or "1.234" has three decimals where that
// is the ordinary reading for the delimiter, and is an error elsewhere.
absl::StatusOr<Notation> FindNotation(const Layout& layout);

// Why `text`, which is a number with the other mark, is refused.
std::string ExplainOtherMark(std::string_view text, const Notation& notation);

}  // namespace boardbench::tables

#endif  // BOARDBENCH_COORDINATOR_INPUTS_TABLES_DECIMAL_MARK_H_

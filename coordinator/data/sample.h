// The first rows of a table, split at the delimiter that suits them best.
#ifndef BOARDBENCH_COORDINATOR_DATA_SAMPLE_H_
#define BOARDBENCH_COORDINATOR_DATA_SAMPLE_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "coordinator/data/rows.h"

namespace boardbench {

// What the cells of a row hold.
struct Census {
  size_t filled = 0;
  size_t numbers = 0;
  // The numbers, and the other cells that resemble values.
  size_t values = 0;

  bool AllNumbers() const { return numbers >= 2 && numbers == filled; }
  // A row of data, even if a damaged one.
  bool ResemblesData() const { return numbers > 0 || values == filled; }
};

Census TakeCensus(const Row& row);

struct Sample {
  RowReader reader;
  std::vector<Row> rows;
};

// Follows a first line such as "sep=;". Otherwise takes the delimiter that
// yields the most rows of numbers, so a title has no say.
Sample TakeSample(std::string_view text);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DATA_SAMPLE_H_

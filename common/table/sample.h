// The first rows of a table, split at the delimiter that suits them best.
#ifndef BOARDBENCH_COMMON_TABLE_SAMPLE_H_
#define BOARDBENCH_COMMON_TABLE_SAMPLE_H_

#include <array>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "common/table/rows.h"

namespace boardbench::table {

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

// How well a delimiter splits a table, compared in order.
using SplitScore = std::array<size_t, 3>;

// Counts the rows of numbers, so a title has no say.
SplitScore RateNumbers(const Sample& sample);

// Follows a first line such as "sep=;". Otherwise takes the delimiter with the
// best score. Spaces win over another only by the score's first figure.
Sample TakeSample(
    std::string_view text,
    const std::function<SplitScore(const Sample&)>& rate = RateNumbers);

}  // namespace boardbench::table

#endif  // BOARDBENCH_COMMON_TABLE_SAMPLE_H_

// A metric from a JSON or CSV file that a command wrote.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_METRIC_FILE_H_
#define BOARDBENCH_WORKLOADS_COMMAND_METRIC_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace boardbench::command {

inline constexpr size_t kMaxMetricFileBytes = size_t{16} << 20;

// In JSON, `key` is a member's name, or a path such as "runs.0.fps"; of JSON
// lines, the last that has it counts. In a table it names a column, whose last
// value counts, or the row that starts with it. `name` is for messages.
absl::StatusOr<double> ReadMetricFile(std::string_view bytes,
                                      const std::string& name,
                                      const std::string& key);

// Python and Google Benchmark write NaN and Infinity, though JSON has no such
// numbers. They become null.
std::string WithoutNonFiniteNumbers(std::string json);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_METRIC_FILE_H_

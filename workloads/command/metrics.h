// Numbers from a command's output.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_METRICS_H_
#define BOARDBENCH_WORKLOADS_COMMAND_METRICS_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "workloads/catalog/params.h"

namespace boardbench::command {

using MetricValues = std::map<std::string, double>;

// Whether each of the case's `metrics` is a usable regular expression.
absl::Status CheckPatterns(const catalog::Params& params);

// What one run of a command gave.
struct CommandOutput {
  std::string_view out;
  std::string_view err;
  // A file that this very run wrote, by its name in the scratch folder.
  std::function<absl::StatusOr<std::string>(const std::string&)> read_file;
};

// Each of the case's `metrics`. A pattern takes its last match in `out`, else
// in `err`. A value may be infinite or NaN.
absl::StatusOr<MetricValues> TakeMetrics(const catalog::Params& params,
                                         const CommandOutput& output);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_METRICS_H_

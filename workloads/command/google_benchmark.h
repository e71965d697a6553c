// Samples from what a Google Benchmark program prints as JSON.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_GOOGLE_BENCHMARK_H_
#define BOARDBENCH_WORKLOADS_COMMAND_GOOGLE_BENCHMARK_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "proto/runner.pb.h"

namespace boardbench::command {

// Whether such JSON starts somewhere in `output`.
bool HasGoogleBenchmarkJson(std::string_view output);

// A sample for each repetition of the benchmark called `name`, which may be
// empty if there is only one. Its counters become metrics. Other text may
// surround the JSON, and stand between its rows.
absl::StatusOr<v1::RoundReport> ReadGoogleBenchmark(std::string_view output,
                                                    const std::string& name);

// The value of BENCHMARK_FILTER that runs only that benchmark.
std::string GoogleBenchmarkFilter(const std::string& name);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_GOOGLE_BENCHMARK_H_

// A run's plan, from results.json. An error is a clause that names the key.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_JSON_PLAN_H_
#define BOARDBENCH_COORDINATOR_RESULTS_JSON_PLAN_H_

#include "absl/status/statusor.h"
#include "common/json/reader.h"
#include "proto/record.pb.h"

namespace boardbench::results {

// A run without devices, from the file's own keys or an item of `runs`.
absl::StatusOr<v1::RunRecord> ReadRunHead(const json::Json& head);

}  // namespace boardbench::results

#endif  // BOARDBENCH_COORDINATOR_RESULTS_JSON_PLAN_H_

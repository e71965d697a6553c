// A run's plan, from results.json. An error is a clause that names the key.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_JSON_PLAN_H_
#define BOARDBENCH_COORDINATOR_RESULTS_JSON_PLAN_H_

#include <nlohmann/json_fwd.hpp>

#include "absl/status/statusor.h"
#include "proto/record.pb.h"

namespace boardbench {

// The keys that ReadRunHead() looks at.
inline constexpr const char* kRunKeys[] = {"run_id",
                                           "label",
                                           "git_commit",
                                           "git_dirty",
                                           "command",
                                           "started_unix_s",
                                           "finished_unix_s",
                                           "coordinator_version",
                                           "suite",
                                           "shuffle_seed",
                                           "cases"};

// A run without devices, from the file's own keys or an item of `runs`.
absl::StatusOr<v1::RunRecord> ReadRunHead(const nlohmann::json& head);

// What each result repeats of its case.
absl::Status FillCaseIdentity(const nlohmann::json& object, v1::Case& spec);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_RESULTS_JSON_PLAN_H_

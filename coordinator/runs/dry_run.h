// What a run would do, and how long it could take.
#ifndef BOARDBENCH_COORDINATOR_RUNS_DRY_RUN_H_
#define BOARDBENCH_COORDINATOR_RUNS_DRY_RUN_H_

#include <optional>
#include <string>
#include <vector>

#include "coordinator/fleet/fleet.h"
#include "proto/job.pb.h"
#include "proto/record.pb.h"

namespace boardbench::runs {

// "3 cases on 2 devices".
std::string DescribeExtent(const v1::Job& job,
                           const std::vector<fleet::Device>& devices);

void PrintDryRun(const v1::Job& job, const std::optional<v1::Need>& need,
                 const std::vector<fleet::Device>& devices, bool json);

}  // namespace boardbench::runs

#endif  // BOARDBENCH_COORDINATOR_RUNS_DRY_RUN_H_

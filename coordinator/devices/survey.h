// Asks many devices at once to describe themselves.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_SURVEY_H_
#define BOARDBENCH_COORDINATOR_DEVICES_SURVEY_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/lab/lab.h"
#include "proto/agent.pb.h"

namespace boardbench {

struct Answer {
  Device device;
  absl::StatusOr<v1::DescribeResponse> description;
};

// One answer for each device that `on` selects.
absl::StatusOr<std::vector<Answer>> Survey(const Lab& lab,
                                           const std::vector<std::string>& on,
                                           bool with_checkup);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DEVICES_SURVEY_H_

// Whether a board can take a job, from its answer.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_AVAILABILITY_H_
#define BOARDBENCH_COORDINATOR_DEVICES_AVAILABILITY_H_

#include "absl/status/statusor.h"
#include "coordinator/remote/agent_client.h"
#include "reports/model/lab_now.h"

namespace boardbench::devices {

inline model::Availability AvailabilityOf(
    const absl::StatusOr<v1::DescribeResponse>& answer) {
  if (absl::IsPermissionDenied(answer.status()))
    return model::Availability::kRefused;
  if (remote::IsLinkFault(answer.status()))
    return model::Availability::kUnreachable;
  if (!answer.ok()) return model::Availability::kIncompatible;
  if (!answer->queue().empty() && answer->queue(0).has_reserved_for_s())
    return model::Availability::kReserved;
  return answer->running_owner().empty() && answer->board_holder().empty() &&
                 answer->queue().empty()
             ? model::Availability::kIdle
             : model::Availability::kBusy;
}

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_AVAILABILITY_H_

#include "agent/service/glance.h"

#include <utility>

#include "agent/board/checkup.h"
#include "agent/board/facts.h"
#include "agent/jobs/board_lock.h"

namespace boardbench::service {
namespace {

bool IsAtRest(const AgentParts& parts) {
  return parts.queue.feed().Idle() &&
         (!parts.board_lock || jobs::BoardHolder(*parts.board_lock).empty());
}

}  // namespace

void AddGlance(const AgentParts& parts, const v1::DescribeRequest& request,
               v1::DescribeResponse& response) {
  v1::Glance& glance = *response.mutable_glance();
  parts.queue.feed().Glance(glance);
  const bool idle = response.queue().empty() && response.board_holder().empty();
  if (idle) parts.heat.Refresh();
  parts.heat.Tell(glance);
  if (!idle || request.omit_facts()) return;
  if (!request.want_checkup()) {
    *response.mutable_facts() = parts.board.WithoutStalling(&board::ReadFacts);
    return;
  }
  v1::Checkup checkup =
      board::TakeCheckup(parts.board, board::kCheckupWatch, MonotonicClock());
  // A job that began meanwhile would pass for a load in the background.
  if (!IsAtRest(parts)) return;
  response.set_allocated_facts(checkup.release_facts());
  *response.mutable_checkup() = std::move(checkup);
}

}  // namespace boardbench::service

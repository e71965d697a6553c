// Time that can be told across restarts, whatever happens to the board's date.
#ifndef BOARDBENCH_AGENT_QUEUE_MOMENT_H_
#define BOARDBENCH_AGENT_QUEUE_MOMENT_H_

#include <functional>

#include "agent/board/board_files.h"
#include "common/base/clock.h"
#include "proto/journal.pb.h"

namespace boardbench::queue {

// Must be thread-safe.
using MomentSource = std::function<v1::Moment()>;

MomentSource BoardMoments(const board::BoardFiles& board);

// Within one boot the date is not consulted. Across a reboot it is, if it moved
// as a real one could; otherwise only the time since the boot counts.
Seconds TimeBetween(const v1::Moment& earlier, const v1::Moment& later);

}  // namespace boardbench::queue

#endif  // BOARDBENCH_AGENT_QUEUE_MOMENT_H_

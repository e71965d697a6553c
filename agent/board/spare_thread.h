// Work on another thread, without the cost of a new one for every short round.
#ifndef BOARDBENCH_AGENT_BOARD_SPARE_THREAD_H_
#define BOARDBENCH_AGENT_BOARD_SPARE_THREAD_H_

#include <functional>

namespace boardbench::board {

// Returns at once. `task` may block for ever, and holds up no other. A thread
// that has done its task waits a moment for the next, and then ends.
void RunOnSpareThread(std::function<void()> task);

}  // namespace boardbench::board

#endif  // BOARDBENCH_AGENT_BOARD_SPARE_THREAD_H_

// What the board says about itself.
#ifndef BOARDBENCH_AGENT_BOARD_FACTS_H_
#define BOARDBENCH_AGENT_BOARD_FACTS_H_

#include <string>

#include "agent/board/board_files.h"
#include "proto/device.pb.h"

namespace boardbench::board {

inline constexpr char kArchitectureFile[] = "proc/sys/kernel/arch";

v1::DeviceFacts ReadFacts(const BoardFiles& files);

// Those of the facts that can change during a job: cores, power mode, governor
// and pinning. They are cheap enough to read at every round.
v1::DeviceFacts ReadChangingFacts(const BoardFiles& files);

// At the clocks that are allowed now.
v1::DataSheet ReadDataSheet(const BoardFiles& files);

// Changes at every boot; empty if it cannot be read.
std::string ReadBootId(const BoardFiles& files);

}  // namespace boardbench::board

#endif  // BOARDBENCH_AGENT_BOARD_FACTS_H_

// GPUs, Edge TPUs and their runtimes, found without loading any of them.
#ifndef BOARDBENCH_AGENT_BOARD_ACCELERATORS_H_
#define BOARDBENCH_AGENT_BOARD_ACCELERATORS_H_

#include <string>
#include <vector>

#include "agent/board/board_files.h"
#include "proto/device.pb.h"

namespace boardbench {

void AddAcceleratorFacts(const BoardFiles& files, v1::DeviceFacts& facts);

// The groups that own accelerators which this process cannot open.
std::vector<std::string> MissingGroups(const BoardFiles& files,
                                       const v1::DeviceFacts& facts);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_BOARD_ACCELERATORS_H_

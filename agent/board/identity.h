// Which board this is.
#ifndef BOARDBENCH_AGENT_BOARD_IDENTITY_H_
#define BOARDBENCH_AGENT_BOARD_IDENTITY_H_

#include "agent/board/board_files.h"
#include "proto/device.pb.h"

namespace boardbench {

// Sets board and model, and on a Jetson gpu, l4t and jetpack. `facts` has its
// architecture, and any l4t that the installed packages gave.
void AddIdentity(const BoardFiles& files, v1::DeviceFacts& facts);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_BOARD_IDENTITY_H_

// What the board says about itself. `root` is "/" outside tests.
#ifndef BOARDBENCH_AGENT_FACTS_H_
#define BOARDBENCH_AGENT_FACTS_H_

#include <string>

#include "common/files.h"
#include "proto/device.pb.h"

namespace boardbench {

v1::DeviceFacts ReadFacts(const Path& root);

// Changes at every boot; empty if it cannot be read.
std::string ReadBootId(const Path& root);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_FACTS_H_

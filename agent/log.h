// The agent's log: lines on stderr, which a service manager dates and keeps.
#ifndef BOARDBENCH_AGENT_LOG_H_
#define BOARDBENCH_AGENT_LOG_H_

#include <cstdio>
#include <string>

#include "common/text.h"

namespace boardbench {

inline void Log(const std::string& message) {
  std::fprintf(stderr, "boardbench-agent: %s\n", Printable(message).c_str());
}

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_LOG_H_

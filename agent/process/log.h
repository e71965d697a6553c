// The agent's log: lines on stderr, which a service manager dates and keeps.
#ifndef BOARDBENCH_AGENT_PROCESS_LOG_H_
#define BOARDBENCH_AGENT_PROCESS_LOG_H_

#include <cstddef>
#include <string>

namespace boardbench::process {

// Where stderr is a file, it starts afresh at this size, and what it held is
// kept as FILE.old.
inline constexpr size_t kMaxLogBytes = size_t{1} << 20;

void Log(const std::string& message);

}  // namespace boardbench::process

#endif  // BOARDBENCH_AGENT_PROCESS_LOG_H_

// `boardbench-agent inspect`.
#ifndef BOARDBENCH_AGENT_INSPECT_H_
#define BOARDBENCH_AGENT_INSPECT_H_

#include <string>

#include "common/os/files.h"

namespace boardbench {

// The board's facts and one reading, as one JSON object.
std::string InspectBoard(const Path& root);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_INSPECT_H_

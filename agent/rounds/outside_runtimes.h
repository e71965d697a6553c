// The files in BOARDBENCH_RUNTIMES. The agent itself reads only their names.
#ifndef BOARDBENCH_AGENT_ROUNDS_OUTSIDE_RUNTIMES_H_
#define BOARDBENCH_AGENT_ROUNDS_OUTSIDE_RUNTIMES_H_

#include "common/os/files.h"
#include "proto/device.pb.h"

namespace boardbench::rounds {

struct RunnerPrograms {
  os::Path reaper;
  os::Path runner;
};

// Without their formats. A bad name, or an unreadable folder, has its fault.
void ListOutsideRuntimes(v1::Checkup& checkup);

// Loads each of those in a runner of its own, all at once, and gives it its
// formats or its fault.
void TryOutsideRuntimes(const RunnerPrograms& programs, v1::Checkup& checkup);

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_OUTSIDE_RUNTIMES_H_

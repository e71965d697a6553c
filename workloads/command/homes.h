// Where an agent keeps its commands' folders. The coordinator looks there too,
// in its private agent's.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_HOMES_H_
#define BOARDBENCH_WORKLOADS_COMMAND_HOMES_H_

#include <filesystem>
#include <system_error>
#include <vector>

#include "common/os/files.h"

namespace boardbench::command {

// In the agent's folder. It holds a home for each open case.
inline constexpr char kCommandHomes[] = "commands";
// In a home: the case while its cleanup is owed, and the scratch folder.
inline constexpr char kOwedCleanup[] = "owed";
inline constexpr char kScratchFolder[] = "scratch";

inline std::vector<os::Path> HomesThatOweCleanup(const os::Path& agent_folder) {
  std::vector<os::Path> owing = os::ListFolder(agent_folder / kCommandHomes);
  std::erase_if(owing, [](const os::Path& home) {
    return !os::Exists(home / kOwedCleanup);
  });
  return owing;
}

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_HOMES_H_

// The commands that say who may use the devices, and when.
#ifndef BOARDBENCH_COORDINATOR_CLI_ACCESS_COMMANDS_H_
#define BOARDBENCH_COORDINATOR_CLI_ACCESS_COMMANDS_H_

#include <optional>
#include <string>

#include "coordinator/cli/commands.h"

namespace boardbench {

struct ReserveOptions {
  std::string selector;
  std::optional<std::string> length;
  bool no_wait = false;
  bool release = false;
  // Release other people's reservations too.
  bool force = false;
};
CommandResult ReserveCommand(const Lab& lab, const ReserveOptions& options);

// `force` accepts a name of which the lab has no record. Fails if a device is
// yet to hear of it.
CommandResult RevokeCommand(const Lab& lab, const std::string& holder,
                            bool force);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_ACCESS_COMMANDS_H_

// Keeps devices free of jobs, and gives them back.
#ifndef BOARDBENCH_COORDINATOR_DEVICES_RESERVE_H_
#define BOARDBENCH_COORDINATOR_DEVICES_RESERVE_H_

#include <optional>
#include <string>

#include "coordinator/console/exit_code.h"
#include "coordinator/lab/lab.h"

namespace boardbench::devices {

struct ReserveOptions {
  std::string selector;
  std::optional<std::string> length;
  bool no_wait = false;
  bool release = false;
  // Release other people's reservations too.
  bool force = false;
};
console::CommandResult ReserveDevices(const lab::Lab& lab,
                                      const ReserveOptions& options);

}  // namespace boardbench::devices

#endif  // BOARDBENCH_COORDINATOR_DEVICES_RESERVE_H_

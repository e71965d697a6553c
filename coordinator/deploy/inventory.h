// Hosts from an Ansible inventory.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_INVENTORY_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_INVENTORY_H_

#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "coordinator/deploy/targets.h"

namespace boardbench::deploy {

// Through `ansible-inventory`, so that every format, range and group_vars
// folder means what it does to Ansible. Groups become tags.
absl::StatusOr<std::vector<Target>> ReadInventory(const std::string& path);

// From what `ansible-inventory --list` prints.
absl::StatusOr<std::vector<Target>> ParseInventory(const std::string& listing,
                                                   const std::string& path);

}  // namespace boardbench::deploy

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_INVENTORY_H_

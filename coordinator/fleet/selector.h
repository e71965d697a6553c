// Choosing devices, as `--on` and `--require` do.
#ifndef BOARDBENCH_COORDINATOR_FLEET_SELECTOR_H_
#define BOARDBENCH_COORDINATOR_FLEET_SELECTOR_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/fleet/fleet.h"

namespace boardbench::fleet {

// The fleet, or this machine if there is none.
std::vector<Device> DefaultDevices(const std::vector<Device>& fleet);

// The devices that any term matches, in the order of `candidates`. A selector
// is terms joined by commas: a name, a tag or a glob of either; "tag:GLOB" for
// tags alone; "all"; or "local", which need not be among the candidates. A term
// that matches nothing is InvalidArgument.
absl::StatusOr<std::vector<Device>> SelectDevices(
    const std::vector<Device>& candidates,
    const std::vector<std::string>& selectors);

}  // namespace boardbench::fleet

#endif  // BOARDBENCH_COORDINATOR_FLEET_SELECTOR_H_

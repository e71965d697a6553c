// What a board must do to be bought, from a suite's [need] and from --need.
#ifndef BOARDBENCH_COORDINATOR_SUITE_NEED_H_
#define BOARDBENCH_COORDINATOR_SUITE_NEED_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/config/toml_file.h"
#include "proto/record.pb.h"

namespace boardbench::suite {

// Errors are InvalidArgument, and say where the mistake is.

// Absent if the suite has none.
absl::StatusOr<std::optional<v1::Need>> ReadNeed(const config::TomlFile& file);

// Each KEY=VALUE replaces that term, and KEY=none takes it away. Absent if no
// term is left.
absl::StatusOr<std::optional<v1::Need>> NeedWithFlags(
    std::optional<v1::Need> need, const std::vector<std::string>& flags);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_NEED_H_

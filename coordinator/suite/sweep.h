// The values that a suite gives one parameter: one, a list, or a geometric
// series written { from = 16, to = 4096, times = 2 }; perhaps by back end.
#ifndef BOARDBENCH_COORDINATOR_SUITE_SWEEP_H_
#define BOARDBENCH_COORDINATOR_SUITE_SWEEP_H_

#include "absl/status/statusor.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/suite/suite.h"

namespace boardbench::suite {

// `backends` are those that the case knows of.
absl::StatusOr<Sweep> ReadSweep(const config::TomlFile& file,
                                const toml::node& node,
                                const catalog::ParamSpec& param,
                                const std::vector<std::string>& backends);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_SWEEP_H_

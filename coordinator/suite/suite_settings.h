// The keys that say how to measure, at the top of a suite or in a case.
#ifndef BOARDBENCH_COORDINATOR_SUITE_SUITE_SETTINGS_H_
#define BOARDBENCH_COORDINATOR_SUITE_SUITE_SETTINGS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/config/toml_file.h"
#include "proto/job.pb.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::suite {

std::vector<std::string> SettingKeys();

v1::Settings DefaultSettings(
    catalog::WorkloadRole role = catalog::WorkloadRole::kKernel);

// The inherited `settings`, with what `table` sets.
absl::StatusOr<v1::Settings> ReadSettings(const config::TomlFile& file,
                                          const toml::table& table,
                                          v1::Settings settings);

// A `duration` is one round, with the timeout on top.
v1::Settings EffectiveSettings(v1::Settings settings);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_SUITE_SETTINGS_H_

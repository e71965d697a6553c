// Suite files, read and checked but not yet expanded into cases.
#ifndef BOARDBENCH_COORDINATOR_SUITE_SUITE_H_
#define BOARDBENCH_COORDINATOR_SUITE_SUITE_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/secrets.h"
#include "common/os/files.h"
#include "coordinator/config/toml_file.h"
#include "proto/job.pb.h"
#include "proto/record.pb.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::suite {

// One parameter's values.
struct Sweep {
  const catalog::ParamSpec* param = nullptr;
  std::vector<catalog::ParamValue> values;
  // "FILE:LINE", or the flag.
  std::string location;
  // In place of `values`, if the suite gives them by back end.
  std::map<std::string, std::vector<catalog::ParamValue>> by_backend;

  // Empty if the sweep says nothing of this back end.
  std::span<const catalog::ParamValue> ValuesOn(
      const std::string& backend) const;
};

// One [[case]] of one workload.
struct CaseTable {
  std::string location;
  std::string name;
  const catalog::WorkloadSpec* workload = nullptr;
  std::vector<std::string> backends;
  // If not, a back end that cannot take the case is left out.
  bool names_backends = false;
  // In the order written.
  std::vector<Sweep> sweeps;
  v1::Settings settings;
  // If not, a gate may raise it.
  bool names_budget = false;
  // The name of the case that this one is a new variant of, if any.
  std::string against;
  // A selector of the devices that get the case. Empty for all.
  std::string on;
  // Nobody wrote it: it is there to explain another.
  bool implied = false;
};

struct Suite {
  std::string name;
  // Here and in the tables, marks stand for the secrets.
  std::string text;
  // Heads the report. May be empty.
  std::string title;
  std::optional<v1::Need> need;
  // Where its relative paths start.
  os::Path directory;
  Secrets secrets;
  // Together they expand to at most kMaxCases.
  std::vector<CaseTable> tables;
  // The KEY=VALUE of each --set that made it, with marks for the secrets.
  std::vector<std::string> set_flags;
};

// Errors are InvalidArgument, with the file and line.
absl::StatusOr<Suite> ParseSuite(std::string_view bytes,
                                 const std::string& name,
                                 const os::Path& directory);

// Gives `suite` the tables of a document whose secrets are concealed.
absl::StatusOr<Suite> ReadCases(const config::TomlFile& file, Suite suite);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_SUITE_H_

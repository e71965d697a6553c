// What the coordinator and the agent both know of the `command` workload.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_RULES_H_
#define BOARDBENCH_WORKLOADS_COMMAND_RULES_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/base/secrets.h"
#include "common/os/files.h"
#include "proto/job.pb.h"
#include "workloads/catalog/params.h"

namespace boardbench::command {

// The parameters that each hold a program and its arguments.
inline constexpr const char* kCommandParams[] = {"command", "setup", "prepare",
                                                 "cleanup"};

// The parameters in which a secret's mark may stand.
inline constexpr const char* kSecretHolders[] = {"command", "setup", "prepare",
                                                 "cleanup", "env",   "params"};

// Those that a planned case needs.
std::vector<std::string> SecretNames(const catalog::Params& params);

// For each secret of a job, the variable that can give it to a coordinator.
std::map<std::string, std::string> SecretVariables(const v1::Job& job);

// InvalidArgument, naming the variables, unless `secrets` has all of them.
absl::Status CheckHasSecrets(const v1::Job& job, const Secrets& secrets);

// "./data/" gives "data", and "" gives ".".
std::string PlainName(const os::Path& path);

// The paths that a shell's pattern matches, relative to `directory`.
std::vector<std::string> PathsMatching(const os::Path& directory,
                                       const std::string& pattern);

// Each calls `change` on what `value` holds, however deep.
void ChangeLeaves(catalog::ParamValue& value,
                  const std::function<void(catalog::ParamValue&)>& change);
void ChangeTexts(catalog::ParamValue& value,
                 const std::function<void(std::string&)>& change);

// Whether `name` is a relative path in its plainest form, which cannot leave
// the folder that it starts in.
bool IsScratchName(const std::string& name);

// An entry of `metrics`.
struct MetricSpec {
  // Either this, or `file` and `key`.
  std::string pattern;
  std::string file;
  std::string key;
  std::string unit;
  // "higher", "lower", or empty.
  std::string better;
};

std::map<std::string, MetricSpec> MetricSpecs(const catalog::Params& params);

// The seconds in "s", "ms", "us" or "ns"; 0 for another unit.
double SecondsIn(const std::string& unit);

// That of the metric which serves as the time.
std::string TimeUnitOf(const catalog::Params& params);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_RULES_H_

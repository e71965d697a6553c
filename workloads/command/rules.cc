#include "workloads/command/rules.h"

#include <glob.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace boardbench::command {

std::vector<std::string> SecretNames(const catalog::Params& params) {
  std::vector<std::string> names = params.Texts("secrets");
  for (const std::string& name : params.Texts("concealed"))
    names.push_back(name);
  return names;
}

std::map<std::string, std::string> SecretVariables(const v1::Job& job) {
  std::map<std::string, std::string> variables;
  for (const v1::Case& job_case : job.cases()) {
    const catalog::Params params(job_case.params());
    // A name that boardbench made up must not fetch some other secret.
    for (const std::string& name : params.Texts("concealed"))
      variables.try_emplace(name, "BOARDBENCH_SECRET_" + name);
    for (const std::string& name : params.Texts("secrets"))
      variables[name] = name;
  }
  return variables;
}

absl::Status CheckHasSecrets(const v1::Job& job, const Secrets& secrets) {
  std::vector<std::string> lacking;
  for (const auto& [name, variable] : SecretVariables(job)) {
    if (!secrets.contains(name)) lacking.push_back(variable);
  }
  if (lacking.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the run needs a secret that the coordinator's environment "
                   "lacks; export ",
                   absl::StrJoin(lacking, " and ")));
}

std::string PlainName(const os::Path& path) {
  const std::string name = path.lexically_normal();
  return name.empty() ? "." : std::string(absl::StripSuffix(name, "/"));
}

std::vector<std::string> PathsMatching(const os::Path& directory,
                                       const std::string& pattern) {
  const std::string prefix = (directory / "").string();
  const std::string escaped = absl::StrReplaceAll(
      prefix, {{"\\", "\\\\"}, {"*", "\\*"}, {"?", "\\?"}, {"[", "\\["}});
  glob_t found{};
  glob((escaped + pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> names;
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    names.push_back(os::Path(found.gl_pathv[i]).lexically_relative(directory));
  }
  globfree(&found);
  return names;
}

void ChangeLeaves(catalog::ParamValue& value,
                  const std::function<void(catalog::ParamValue&)>& change) {
  if (value.has_list_value()) {
    for (catalog::ParamValue& item :
         *value.mutable_list_value()->mutable_values())
      ChangeLeaves(item, change);
  } else if (value.has_struct_value()) {
    for (auto& entry : *value.mutable_struct_value()->mutable_fields())
      ChangeLeaves(entry.second, change);
  } else {
    change(value);
  }
}

void ChangeTexts(catalog::ParamValue& value,
                 const std::function<void(std::string&)>& change) {
  ChangeLeaves(value, [&](catalog::ParamValue& leaf) {
    if (leaf.has_string_value()) change(*leaf.mutable_string_value());
  });
}

bool IsScratchName(const std::string& name) {
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    if (part.empty() || part == "." || part == "..") return false;
  }
  return !absl::StrContains(name, '\0');
}

std::map<std::string, MetricSpec> MetricSpecs(const catalog::Params& params) {
  std::map<std::string, MetricSpec> specs;
  for (const auto& [name, entry] : params.Table("metrics")) {
    const catalog::Params keys(entry.struct_value());
    specs[name] = {.pattern = entry.has_string_value() ? entry.string_value()
                                                       : keys.Text("pattern"),
                   .file = keys.Text("file"),
                   .key = keys.Has("key") ? keys.Text("key") : name,
                   .unit = keys.Text("unit"),
                   .better = keys.Text("better")};
  }
  return specs;
}

double SecondsIn(const std::string& unit) {
  return unit == "s"                    ? 1
         : unit == "ms"                 ? 1e-3
         : unit == "us" || unit == "µs" ? 1e-6
         : unit == "ns"                 ? 1e-9
                                        : 0;
}

std::string TimeUnitOf(const catalog::Params& params) {
  if (params.Has("time_unit")) return params.Text("time_unit");
  const std::string own = MetricSpecs(params)[params.Text("time")].unit;
  return own.empty() ? "s" : own;
}

}  // namespace boardbench::command

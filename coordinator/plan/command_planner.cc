#include "coordinator/plan/command_planner.h"

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/param_text.h"
#include "common/status_macros.h"
#include "coordinator/plan/command_files.h"
#include "workloads/command/metrics.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

// From "{NAME}" to its value.
using Replacements = std::map<std::string, std::string>;

void Replace(const Replacements& replacements, ParamValue& value,
             std::set<std::string>& used) {
  if (value.has_string_value()) {
    for (const auto& [mark, text] : replacements) {
      if (absl::StrContains(value.string_value(), mark)) used.insert(mark);
    }
    absl::StrReplaceAll(replacements, value.mutable_string_value());
  } else if (value.has_list_value()) {
    for (ParamValue& item : *value.mutable_list_value()->mutable_values()) {
      Replace(replacements, item, used);
    }
  } else if (value.has_struct_value()) {
    for (auto& entry : *value.mutable_struct_value()->mutable_fields()) {
      Replace(replacements, entry.second, used);
    }
  }
}

// Other braces stay, since code and formats are full of them.
absl::Status FillInParams(v1::Case& job_case) {
  const Params params(job_case.params());
  Replacements replacements;
  for (const auto& [name, value] : params.Table("params")) {
    replacements[absl::StrCat("{", name, "}")] = ParamText(value);
  }
  std::set<std::string> used;
  auto& fields = *job_case.mutable_params()->mutable_fields();
  for (const char* name : {"command", "setup", "prepare", "cleanup", "env",
                           "files", "benchmark"}) {
    if (params.Has(name)) Replace(replacements, fields[name], used);
  }
  for (const auto& [mark, text] : replacements) {
    // Such a program is told its parameters.
    if (used.contains(mark) || params.Text("output") == "runner") continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "nothing uses the parameter ", mark, "; write ", mark,
        " where its value belongs in `command` or `env`, or set output = "
        "\"runner\" if the program reads it from its request"));
  }
  return absl::OkStatus();
}

// A case with no name goes by its command.
std::string Relabel(const SweepPoint& point, std::string label) {
  for (const Trait& trait : Traits(point)) {
    const std::string told = absl::StrCat(" ", trait.name, "=", trait.value);
    if (trait.key == "command" && point.table->name == kCommandWorkload) {
      label = absl::StrCat(
          trait.value.substr(1, trait.value.size() - 2),
          absl::StrReplaceAll(label.substr(point.table->name.size()),
                              {{told, ""}}));
    } else if (trait.key.starts_with("env.") && trait.value == "false" &&
               point.params.at("env")
                   .struct_value()
                   .fields()
                   .at(trait.name)
                   .has_bool_value()) {
      absl::StrReplaceAll({{told, absl::StrCat(" ", trait.name, " unset")}},
                          &label);
    }
  }
  return label;
}

class CommandPlanner final : public CasePlanner {
 public:
  CommandPlanner(const Path& directory, PlanFiles& files)
      : files_(directory, files) {}

  absl::Status Complete(const SweepPoint& point, v1::Case& job_case) override {
    job_case.set_label(Relabel(point, job_case.label()));
    RETURN_IF_ERROR(CheckPatterns(Params(job_case.params())));
    RETURN_IF_ERROR(FillInParams(job_case));
    return files_.Attach(job_case);
  }

 private:
  CommandFiles files_;
};

}  // namespace

std::unique_ptr<CasePlanner> MakeCommandPlanner(const Path& directory,
                                                PlanFiles& files) {
  return std::make_unique<CommandPlanner>(directory, files);
}

}  // namespace boardbench

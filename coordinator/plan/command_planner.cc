#include "coordinator/plan/command_planner.h"

#include <re2/re2.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "common/base/secrets.h"
#include "common/base/status_macros.h"
#include "coordinator/plan/command_files.h"
#include "workloads/command/metrics.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

// From "{NAME}" to its value.
using Replacements = std::map<std::string, std::string>;

// Other braces stay, since code and formats are full of them.
absl::Status FillInParams(v1::Case& job_case) {
  const Params params(job_case.params());
  Replacements replacements;
  for (const auto& [name, value] : params.Table("params")) {
    replacements[absl::StrCat("{", name, "}")] = ParamText(value);
  }
  std::set<std::string> used;
  auto& fields = *job_case.mutable_params()->mutable_fields();
  const auto fill = [&](std::string& text) {
    for (const auto& [mark, value] : replacements) {
      if (absl::StrContains(text, mark)) used.insert(mark);
    }
    absl::StrReplaceAll(replacements, &text);
  };
  for (const char* name : {"command", "setup", "prepare", "cleanup", "env",
                           "files", "benchmark", "outputs"}) {
    if (params.Has(name)) ChangeTexts(fields[name], fill);
  }
  // A pattern's braces are its own.
  for (const auto& [name, metric] : MetricSpecs(params)) {
    if (!metric.file.empty())
      ChangeTexts(
          (*fields["metrics"].mutable_struct_value()->mutable_fields())[name],
          fill);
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

// So that an agent knows what to wait for, and which braces to fill.
void ListConcealed(v1::Case& job_case) {
  static const RE2* const mark =
      new RE2(RE2::QuoteMeta(kSecretMarkStart) + R"((\w+)\})");
  const Params params(job_case.params());
  std::set<std::string> names;
  for (const char* key : kSecretHolders) {
    const std::string text = ParamLiteral(params.Find(key));
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, *mark, &name);)
      names.insert(name);
  }
  for (const std::string& name : params.Texts("secrets")) names.erase(name);
  if (names.empty()) return;
  (*job_case.mutable_params()->mutable_fields())["concealed"] =
      TextListValue({names.begin(), names.end()});
}

// A case with no name goes by its command.
std::string Relabel(const SweepPoint& point, std::string label) {
  for (const Trait& trait : Traits(point)) {
    const std::string told = absl::StrCat(" ", trait.name, "=", trait.value);
    if (trait.key == "command" &&
        point.table->name == point.table->workload->name) {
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
    ListConcealed(job_case);
    for (const std::string& name : Params(job_case.params()).Texts("concealed"))
      concealed_.insert(name);
    return files_.Attach(job_case);
  }

  std::vector<std::string> Notes() const override {
    std::vector<std::string> notes;
    if (!concealed_.empty()) {
      notes.push_back(
          absl::StrCat("Kept as secrets: ", absl::StrJoin(concealed_, ", "),
                       ". If one is none, put its name in `not_secret`."));
    }
    if (!files_.withheld().empty()) {
      notes.push_back(absl::StrCat(
          "Credentials stay behind: ", absl::StrJoin(files_.withheld(), ", "),
          ". To send one, name that very file in `files` or with --file."));
    }
    return notes;
  }

 private:
  CommandFiles files_;
  std::set<std::string> concealed_;
};

}  // namespace

std::unique_ptr<CasePlanner> MakeCommandPlanner(const Path& directory,
                                                PlanFiles& files) {
  return std::make_unique<CommandPlanner>(directory, files);
}

}  // namespace boardbench

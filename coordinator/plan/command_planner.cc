#include "coordinator/plan/command_planner.h"

#include <re2/re2.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "common/base/secrets.h"
#include "common/base/status_macros.h"
#include "coordinator/plan/device_job.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/command/metrics.h"
#include "workloads/command/rules.h"

namespace boardbench::plan {
namespace {

// From "{NAME}" to its value.
using Replacements = std::map<std::string, std::string>;

// Other braces stay, since code and formats are full of them.
absl::Status FillInParams(v1::Case& job_case) {
  const catalog::Params params(job_case.params());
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
    if (params.Has(name)) command::ChangeTexts(fields[name], fill);
  }
  // A pattern's braces are its own.
  for (const auto& [name, metric] : command::MetricSpecs(params)) {
    if (!metric.file.empty())
      command::ChangeTexts(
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
  const catalog::Params params(job_case.params());
  std::set<std::string> names;
  for (const char* key : command::kSecretHolders) {
    const std::string text = ParamLiteral(params.Find(key));
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, *mark, &name);)
      names.insert(name);
  }
  for (const std::string& name : params.Texts("secrets")) names.erase(name);
  if (names.empty()) return;
  (*job_case.mutable_params()->mutable_fields())["concealed"] =
      catalog::TextListValue({names.begin(), names.end()});
}

// A case with no name goes by its command.
std::string Relabel(const cases::SweepPoint& point, std::string label) {
  for (const cases::Trait& trait : cases::Traits(point)) {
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

// As `uname -m` prints them.
constexpr const char* kArchitectures[] = {
    "x86_64", "aarch64", "armv7l",  "armv6l", "armv8l",
    "i686",   "riscv64", "ppc64le", "s390x",  "loongarch64"};

struct ArchSelection {
  suite::FileSelection chosen;
  // The scratch names of what the commands start.
  std::set<std::string> programs;
};

absl::StatusOr<ArchSelection> SelectFor(const v1::Case& job_case,
                                        const os::Path& directory,
                                        suite::CredentialFiles& credentials) {
  const catalog::Params params(job_case.params());
  ArchSelection selection;
  ASSIGN_OR_RETURN(selection.chosen,
                   suite::SelectFiles(params, directory, credentials));
  for (const char* role : command::kCommandParams) {
    const std::vector<std::string> words = params.Texts(role);
    if (!words.empty())
      selection.programs.insert(command::PlainName(words.front()));
  }
  return selection;
}

// Under "" alone, if the architecture makes no difference to the files.
absl::StatusOr<std::map<std::string, ArchSelection>> SelectByArch(
    const v1::Case& job_case, const os::Path& directory,
    suite::CredentialFiles& credentials) {
  std::map<std::string, ArchSelection> by_arch;
  // What a device gets for which there is nothing of its own.
  const absl::StatusOr<ArchSelection> neutral =
      SelectFor(job_case, directory, credentials);
  for (const char* arch : kArchitectures) {
    v1::Case filled = job_case;
    if (!FillInArch(arch, filled)) break;
    absl::StatusOr<ArchSelection> own =
        SelectFor(filled, directory, credentials);
    if (absl::IsNotFound(own.status())) continue;
    RETURN_IF_ERROR(own.status());
    if (!neutral.ok() || own->chosen.files != neutral->chosen.files)
      by_arch[arch] = *std::move(own);
  }
  if (!by_arch.empty()) return by_arch;
  if (!neutral.ok() &&
      absl::StrContains(neutral.status().message(), "{arch}")) {
    return absl::InvalidArgumentError(absl::StrCat(
        neutral.status().message(),
        ", and {arch} stands for `uname -m`, such as x86_64 or aarch64"));
  }
  ASSIGN_OR_RETURN(by_arch[""], neutral);
  return by_arch;
}

bool MayRun(const os::Path& source) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  return (fs::status(source, ignored).permissions() & fs::perms::owner_exec) !=
         fs::perms::none;
}

class CommandPlanner final : public cases::CasePlanner {
 public:
  CommandPlanner(const os::Path& directory, cases::PlanFiles& files)
      : directory_(directory.empty() ? "." : directory),
        credentials_(directory_),
        files_(files) {}

  absl::Status Complete(const cases::SweepPoint& point,
                        v1::Case& job_case) override {
    job_case.set_label(Relabel(point, job_case.label()));
    RETURN_IF_ERROR(command::CheckPatterns(catalog::Params(job_case.params())));
    RETURN_IF_ERROR(FillInParams(job_case));
    ListConcealed(job_case);
    for (const std::string& name :
         catalog::Params(job_case.params()).Texts("concealed"))
      concealed_.insert(name);
    return AttachFiles(job_case);
  }

  absl::Status Finish(std::vector<std::string>& notes) override {
    if (!concealed_.empty()) {
      notes.push_back(
          absl::StrCat("Kept as secrets: ", absl::StrJoin(concealed_, ", "),
                       ". If one is none, put its name in `not_secret`."));
    }
    if (!withheld_.empty()) {
      notes.push_back(absl::StrCat(
          "Credentials stay behind: ", absl::StrJoin(withheld_, ", "),
          ". To send one, name that very file in `files` or with --file."));
    }
    return absl::OkStatus();
  }

 private:
  // Sets the case's files, `executables` and `folders`.
  absl::Status AttachFiles(v1::Case& job_case) {
    ASSIGN_OR_RETURN(const auto by_arch,
                     SelectByArch(job_case, directory_, credentials_));
    std::set<std::string> executables;
    std::set<std::string> folders;
    for (const auto& [arch, own] : by_arch) {
      auto& files =
          arch.empty()
              ? *job_case.mutable_files()
              : *(*job_case.mutable_arch_files())[arch].mutable_files();
      for (const auto& [name, source] : own.chosen.files) {
        if (!read_.contains(source)) {
          ASSIGN_OR_RETURN(read_[source], cases::AddFile(source, files_));
        }
        files[name] = read_[source];
        // A program that came through Windows or an archive has lost its mode.
        if (own.programs.contains(name) || MayRun(source))
          executables.insert(name);
      }
      folders.insert(own.chosen.empty_folders.begin(),
                     own.chosen.empty_folders.end());
      withheld_.insert(own.chosen.withheld.begin(), own.chosen.withheld.end());
      job_case.mutable_local_programs()->insert(
          own.chosen.local_programs.begin(), own.chosen.local_programs.end());
    }
    auto& fields = *job_case.mutable_params()->mutable_fields();
    if (!executables.empty())
      fields["executables"] =
          catalog::TextListValue({executables.begin(), executables.end()});
    if (!folders.empty())
      fields["folders"] =
          catalog::TextListValue({folders.begin(), folders.end()});
    return absl::OkStatus();
  }

  os::Path directory_;
  suite::CredentialFiles credentials_;
  cases::PlanFiles& files_;
  // Each file is read once, however many cases send it.
  std::map<os::Path, v1::FileRef> read_;
  // The credentials that stayed behind.
  std::set<std::string> withheld_;
  std::set<std::string> concealed_;
};

}  // namespace

std::unique_ptr<cases::CasePlanner> MakeCommandPlanner(
    const os::Path& directory, cases::PlanFiles& files) {
  return std::make_unique<CommandPlanner>(directory, files);
}

}  // namespace boardbench::plan

#include "coordinator/suite/command_suite.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/base/gpu_visibility.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/suite/concealer.h"
#include "coordinator/suite/file_selection.h"
#include "coordinator/suite/flag_case.h"
#include "workloads/catalog/catalog.h"
#include "workloads/command/metrics.h"
#include "workloads/command/rules.h"

namespace boardbench::suite {
namespace {

constexpr char kProbes[] = R"(
# Added by --cpu-vs-gpu, which also runs each command with CUDA_VISIBLE_DEVICES
# empty and unset.
[[case]]
name = "gpu-probe"
workload = "%s"
wait = ["end", "each"]
budget = "2s"
timeout = "2m"
)";

bool IsScript(const os::Path& path) {
  constexpr const char* kEndings[] = {".py", ".sh", ".pl",  ".rb",
                                      ".js", ".jl", ".lua", ".R"};
  return absl::c_linear_search(kEndings, path.extension().string());
}

bool IsOutside(const os::Path& path) {
  const os::Path plain = path.lexically_normal();
  return plain.is_absolute() || (!plain.empty() && *plain.begin() == "..");
}

std::string OwnName(const os::Path& path) {
  return std::filesystem::absolute(path / "")
      .lexically_normal()
      .parent_path()
      .filename();
}

// One from outside the working folder goes by its own name.
void AddFileItem(const std::string& path, toml::array& files) {
  if (!IsOutside(path)) return files.push_back(ValidUtf8(path));
  files.push_back(
      toml::table{{"from", ValidUtf8(path)}, {"to", ValidUtf8(OwnName(path))}});
}

// An absolute path is the device's own, unless it names a script here.
bool IsSentFromOutside(const os::Path& path) {
  std::error_code ignored;
  return IsOutside(path) && std::filesystem::is_regular_file(path, ignored) &&
         (path.is_relative() || IsScript(path)) && !EnvironmentOf(path);
}

absl::Status CheckPattern(const std::string& name, const std::string& pattern) {
  google::protobuf::Struct params;
  auto& metrics = *(*params.mutable_fields())["metrics"].mutable_struct_value();
  (*metrics.mutable_fields())[ValidUtf8(name)] =
      catalog::TextValue(ValidUtf8(pattern));
  return command::CheckPatterns(catalog::Params(params));
}

absl::Status AddMetrics(const CommandLineCase& given, FlagCase& made) {
  std::map<std::string, std::string> patterns;
  for (const std::string& metric : given.metrics) {
    const size_t equals = metric.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return absl::InvalidArgumentError(
          "--metric needs NAME=PATTERN, such as 'loss=loss: ([0-9.]+)'");
    }
    patterns[metric.substr(0, equals)] = metric.substr(equals + 1);
  }
  std::string time = given.time;
  if (!patterns.contains(time) &&
      time.find_first_of(" ([\\*+?^$") != std::string::npos)
    patterns["time_s"] = std::exchange(time, "time_s");
  if (!patterns.empty()) made.Add("metrics", toml::table{}, "--metric");
  for (const auto& [name, pattern] : patterns) {
    const std::string flag =
        name == time && time != given.time ? "--time" : "--metric " + name;
    if (const absl::Status valid = CheckPattern(name, pattern); !valid.ok())
      return absl::InvalidArgumentError(
          absl::StrCat(flag, ": ", valid.message()));
    made.Find("metrics")->as_table()->insert(ValidUtf8(name),
                                             ValidUtf8(pattern));
    made.Attribute(flag);
  }
  if (!time.empty()) made.Add("time", ValidUtf8(time), "--time");
  return absl::OkStatus();
}

// Nothing for no items, since the key would change the case's id.
void AddList(const char* key, const std::vector<std::string>& items,
             const char* flag, FlagCase& made) {
  toml::array list;
  for (const std::string& item : items) list.push_back(ValidUtf8(item));
  if (!list.empty()) made.Add(key, std::move(list), flag);
}

// The first script among the arguments, else the program.
std::string CaseName(const std::vector<std::string>& arguments) {
  const auto script =
      absl::c_find_if(arguments, [](const std::string& argument) {
        return IsScript(argument) && os::Exists(argument);
      });
  const std::string name =
      os::Path(script == arguments.end() ? arguments.front() : *script)
          .filename();
  constexpr size_t kLongest = 100;
  return name.empty() || name.size() > kLongest ? "command" : name;
}

// A probe speaks only for the power mode and clocks that it ran in.
CaseTable InConditionsOf(const CaseTable& command, CaseTable probe) {
  for (const catalog::ParamSpec& condition : catalog::ConditionParams()) {
    for (const Sweep& sweep : command.sweeps) {
      if (sweep.param->name != condition.name) continue;
      probe.sweeps.emplace_back(sweep).param =
          probe.workload->FindParam(condition.name);
    }
  }
  return probe;
}

void SweepGpu(CaseTable& table) {
  const catalog::ParamSpec* env = table.workload->FindParam("env");
  auto sweep = absl::c_find_if(
      table.sweeps, [&](const Sweep& other) { return other.param == env; });
  if (sweep == table.sweeps.end()) {
    sweep = table.sweeps.insert(sweep, {.param = env,
                                        .values = {catalog::ParamValue()},
                                        .location = table.location});
  }
  // Points that come out twice are measured once.
  std::vector<catalog::ParamValue> values;
  for (catalog::ParamValue visible : sweep->values) {
    auto& variables = *visible.mutable_struct_value()->mutable_fields();
    if (!variables.contains(kGpuVariable) ||
        GpuVisibilityOf(variables[kGpuVariable]) == GpuVisibility::kHidden) {
      variables[kGpuVariable] = catalog::FlagValue(false);
    }
    catalog::ParamValue& hidden = values.emplace_back(visible);
    (*hidden.mutable_struct_value()->mutable_fields())[kGpuVariable] =
        catalog::TextValue("");
    values.push_back(std::move(visible));
  }
  sweep->values = std::move(values);
}

}  // namespace

bool LooksLikeProgram(const std::string& path) {
  if (absl::EndsWithIgnoreCase(path, ".toml")) return false;
  if (IsScript(path)) return true;
  std::string start(4, '\0');
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path).read(start.data(), std::ssize(start));
  return start.starts_with("#!") || start == "\177ELF";
}

absl::StatusOr<Suite> CommandSuite(const CommandLineCase& given) {
  if (given.arguments.empty() || given.arguments.front().empty()) {
    return absl::InvalidArgumentError(
        "name a program after --, as in `boardbench run -- python3 train.py`");
  }
  for (const std::string& secret : given.secrets) {
    if (!absl::StrContains(secret, '=')) continue;
    return absl::InvalidArgumentError(
        "--secret takes a name alone; give the value in the environment, as in "
        "`NAME=VALUE boardbench run --secret NAME -- ...`");
  }
  toml::array words;
  toml::array files;
  for (const std::string& name : NamedFiles(given.arguments, ".")) {
    AddFileItem(name, files);
  }
  for (const std::string& argument : given.arguments) {
    const std::string name = command::PlainName(PathInArgument(argument));
    const std::string pattern = absl::StrReplaceAll(name, {{"{arch}", "*"}});
    if (pattern != name && command::IsScratchName(name) &&
        !command::PathsMatching(".", pattern).empty())
      AddFileItem(name, files);
  }
  for (std::string argument : given.arguments) {
    if (ValidUtf8(argument) != argument) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the argument \"", argument, "\" is not UTF-8; put it in a script"));
    }
    if (const std::string path = PathInArgument(argument);
        IsSentFromOutside(path)) {
      AddFileItem(path, files);
      argument.replace(argument.size() - path.size(), path.size(),
                       "./" + OwnName(path));
    }
    words.push_back(argument);
  }
  for (const std::string& path : given.files) AddFileItem(path, files);
  constexpr char kOrigin[] = "the command line";
  FlagCase made(catalog::WorkloadWith(catalog::WorkloadRole::kCommand).name,
                kOrigin);
  made.Add("command", std::move(words), kOrigin);
  made.Add("files", std::move(files), given.files.empty() ? kOrigin : "--file");
  AddList("secrets", given.secrets, "--secret", made);
  AddList("outputs", given.outputs, "--output", made);
  RETURN_IF_ERROR(AddMetrics(given, made));
  RETURN_IF_ERROR(made.Set(given.keys));
  const std::string name =
      CaseName(Concealer(".", {}).InArguments(given.arguments));
  made.Add("name", name, kOrigin);
  return made.Finish(name, ".");
}

absl::StatusOr<Suite> PairCpuWithGpu(const Suite& suite) {
  const auto is_command = [](const CaseTable& table) {
    return table.workload->role == catalog::WorkloadRole::kCommand;
  };
  if (absl::c_none_of(suite.tables, is_command)) {
    return absl::InvalidArgumentError(
        "--cpu-vs-gpu is for your own command, as in `boardbench run "
        "--cpu-vs-gpu -- python3 train.py`, or a suite that has one");
  }
  const std::string text = absl::StrFormat(
      kProbes, catalog::WorkloadWith(catalog::WorkloadRole::kLaunchProbe).name);
  ASSIGN_OR_RETURN(const Suite probes, ParseSuite(text, "--cpu-vs-gpu", "."));
  Suite paired = suite;
  for (size_t i = 0; i < suite.tables.size(); ++i) {
    if (!is_command(suite.tables[i])) continue;
    SweepGpu(paired.tables[i]);
    paired.tables.push_back(
        InConditionsOf(suite.tables[i], probes.tables.front()));
  }
  paired.text += text;
  return paired;
}

}  // namespace boardbench::suite

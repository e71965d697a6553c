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
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/gpu_visibility.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/suite/concealer.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/command/rules.h"

namespace boardbench {
namespace {

constexpr char kProbes[] = R"(
# Added by --cpu-vs-gpu, which also runs each command with CUDA_VISIBLE_DEVICES
# empty and unset.
[[case]]
name = "gpu-probe"
workload = "launch"
wait = ["end", "each"]
budget = "2s"
timeout = "2m"
)";

bool IsScript(const Path& path) {
  constexpr const char* kEndings[] = {".py", ".sh", ".pl",  ".rb",
                                      ".js", ".jl", ".lua", ".R"};
  return absl::c_linear_search(kEndings, path.extension().string());
}

std::string List(const std::vector<std::string>& items) {
  return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

bool IsOutside(const Path& path) {
  const Path plain = path.lexically_normal();
  return plain.is_absolute() || (!plain.empty() && *plain.begin() == "..");
}

std::string OwnName(const Path& path) {
  return std::filesystem::absolute(path / "")
      .lexically_normal()
      .parent_path()
      .filename();
}

// An item of `files`. One from outside the working folder goes by its own name.
std::string FileItem(const std::string& path) {
  if (!IsOutside(path)) return TomlFile::Quote(path);
  return absl::StrCat("{ from = ", TomlFile::Quote(path),
                      ", to = ", TomlFile::Quote(OwnName(path)), " }");
}

// An absolute path is the device's own, unless it names a script here.
bool IsSentFromOutside(const Path& path) {
  std::error_code ignored;
  return IsOutside(path) && std::filesystem::is_regular_file(path, ignored) &&
         (path.is_relative() || IsScript(path)) && !EnvironmentOf(path);
}

absl::StatusOr<std::string> MetricKeys(const CommandLineCase& given) {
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
  std::string keys;
  for (const auto& [name, pattern] : patterns) {
    absl::StrAppend(&keys, "metrics.", TomlFile::Quote(name), " = ",
                    TomlFile::Quote(pattern), "\n");
  }
  if (!time.empty())
    absl::StrAppend(&keys, "time = ", TomlFile::Quote(time), "\n");
  return keys;
}

// Nothing for no items, since the key would change the case's id.
std::string ListKey(const char* key, const std::vector<std::string>& items) {
  std::vector<std::string> quoted;
  absl::c_transform(items, std::back_inserter(quoted), TomlFile::Quote);
  return items.empty() ? "" : absl::StrCat(key, " = ", List(quoted), "\n");
}

// The first script among the arguments, else the program.
std::string CaseName(const std::vector<std::string>& arguments) {
  const auto script =
      absl::c_find_if(arguments, [](const std::string& argument) {
        return IsScript(argument) && Exists(argument);
      });
  const std::string name =
      Path(script == arguments.end() ? arguments.front() : *script).filename();
  constexpr size_t kLongest = 100;
  return name.empty() || name.size() > kLongest ? kCommandWorkload : name;
}

// A probe speaks only for the power mode and clocks that it ran in.
CaseTable InConditionsOf(const CaseTable& command, CaseTable probe) {
  for (const ParamSpec& condition : ConditionParams()) {
    for (const Sweep& sweep : command.sweeps) {
      if (sweep.param->name != condition.name) continue;
      probe.sweeps.emplace_back(sweep).param =
          probe.workload->FindParam(condition.name);
    }
  }
  return probe;
}

void SweepGpu(CaseTable& table) {
  const ParamSpec* env = table.workload->FindParam("env");
  auto sweep = absl::c_find_if(
      table.sweeps, [&](const Sweep& other) { return other.param == env; });
  if (sweep == table.sweeps.end()) {
    sweep = table.sweeps.insert(
        sweep,
        {.param = env, .values = {ParamValue()}, .location = table.location});
  }
  // Points that come out twice are measured once.
  std::vector<ParamValue> values;
  for (ParamValue visible : sweep->values) {
    auto& variables = *visible.mutable_struct_value()->mutable_fields();
    if (!variables.contains(kGpuVariable) ||
        GpuVisibilityOf(variables[kGpuVariable]) == GpuVisibility::kHidden) {
      variables[kGpuVariable] = FlagValue(false);
    }
    ParamValue& hidden = values.emplace_back(visible);
    (*hidden.mutable_struct_value()->mutable_fields())[kGpuVariable] =
        TextValue("");
    values.push_back(std::move(visible));
  }
  sweep->values = std::move(values);
}

}  // namespace

bool SetsKey(const std::vector<std::string>& keys, const std::string& name) {
  return absl::c_any_of(keys, [&](const std::string& entry) {
    return absl::StripAsciiWhitespace(entry.substr(0, entry.find('='))) == name;
  });
}

bool LooksLikeProgram(const std::string& path) {
  if (absl::EndsWithIgnoreCase(path, ".toml")) return false;
  if (IsScript(path)) return true;
  std::string start(4, '\0');
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored))
    std::ifstream(path).read(start.data(), std::ssize(start));
  return start.starts_with("#!") || start == "\177ELF";
}

absl::StatusOr<std::string> KeyLines(const std::vector<std::string>& keys) {
  std::string lines;
  for (const std::string& entry : keys) {
    const size_t equals = entry.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return absl::InvalidArgumentError(
          "--set needs KEY=VALUE, such as timeout=1h");
    }
    std::string value = entry.substr(equals + 1);
    // Spaced as in a suite.
    if (entry[equals - 1] == ' ') absl::StripLeadingAsciiWhitespace(&value);
    const bool is_toml = value.find_first_of("[{'\"") == 0 ||
                         TomlFile::Parse("key = " + value, "--set").ok();
    absl::StrAppend(&lines, entry.substr(0, equals), " = ",
                    is_toml ? value : TomlFile::Quote(value), "\n");
  }
  return lines;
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
  std::vector<std::string> words;
  std::vector<std::string> files;
  for (const std::string& name : NamedFiles(given.arguments, ".")) {
    files.push_back(FileItem(name));
  }
  for (const std::string& argument : given.arguments) {
    const std::string name = PlainName(PathInArgument(argument));
    const std::string pattern = absl::StrReplaceAll(name, {{"{arch}", "*"}});
    if (pattern != name && IsScratchName(name) &&
        !PathsMatching(".", pattern).empty())
      files.push_back(FileItem(name));
  }
  for (std::string argument : given.arguments) {
    if (ValidUtf8(argument) != argument) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the argument \"", argument, "\" is not UTF-8; put it in a script"));
    }
    if (const std::string path = PathInArgument(argument);
        IsSentFromOutside(path)) {
      files.push_back(FileItem(path));
      argument.replace(argument.size() - path.size(), path.size(),
                       "./" + OwnName(path));
    }
    words.push_back(TomlFile::Quote(argument));
  }
  for (const std::string& path : given.files) files.push_back(FileItem(path));
  ASSIGN_OR_RETURN(const std::string metrics, MetricKeys(given));
  ASSIGN_OR_RETURN(const std::string others, KeyLines(given.keys));
  const std::string name =
      CaseName(Concealer(".", {}).InArguments(given.arguments));
  const bool named = SetsKey(given.keys, "name");
  const std::string text = absl::StrCat(
      "[[case]]\n", named ? "" : "name = " + TomlFile::Quote(name) + "\n",
      "workload = \"command\"\ncommand = ", List(words),
      "\nfiles = ", List(files), "\n", ListKey("secrets", given.secrets),
      ListKey("outputs", given.outputs), metrics, others);
  ASSIGN_OR_RETURN(Suite suite, ParseSuite(text, "the command line", "."));
  suite.name = name;
  suite.tables.front().location = "the command line";
  return suite;
}

absl::StatusOr<Suite> PairCpuWithGpu(const Suite& suite) {
  const auto is_command = [](const CaseTable& table) {
    return table.workload->name == kCommandWorkload;
  };
  if (absl::c_none_of(suite.tables, is_command)) {
    return absl::InvalidArgumentError(
        "--cpu-vs-gpu is for your own command, as in `boardbench run "
        "--cpu-vs-gpu -- python3 train.py`, or a suite that has one");
  }
  ASSIGN_OR_RETURN(const Suite probes,
                   ParseSuite(kProbes, "--cpu-vs-gpu", "."));
  Suite paired = suite;
  for (size_t i = 0; i < suite.tables.size(); ++i) {
    if (!is_command(suite.tables[i])) continue;
    SweepGpu(paired.tables[i]);
    paired.tables.push_back(
        InConditionsOf(suite.tables[i], probes.tables.front()));
  }
  paired.text += kProbes;
  return paired;
}

}  // namespace boardbench

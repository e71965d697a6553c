#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/expected.h"
#include "workloads/command/rules.h"

namespace boardbench::command {
namespace {

using Shape = catalog::ParamSpec::Shape;
using Numbers = catalog::ParamSpec::Numbers;
using ItemCheck = decltype(catalog::ParamSpec::check_item);

absl::Status Unless(bool valid, const char* rule) {
  return valid ? absl::OkStatus() : absl::InvalidArgumentError(rule);
}

bool IsText(const catalog::ParamValue& item) {
  return item.has_string_value() &&
         !absl::StrContains(item.string_value(), '\0');
}

bool IsPath(const catalog::ParamValue& item) {
  return IsText(item) && !item.string_value().empty();
}

bool IsArgument(const catalog::ParamValue& item) {
  return IsText(item) ||
         (item.has_number_value() && std::isfinite(item.number_value()));
}

absl::Status CheckArgument(const std::string& /*key*/,
                           const catalog::ParamValue& item) {
  return Unless(IsArgument(item), "an argument is text in quotes, or a number");
}

absl::Status CheckFile(const std::string& /*key*/,
                       const catalog::ParamValue& item) {
  const catalog::Params keys(item.struct_value());
  return Unless(
      IsPath(item) || (item.struct_value().fields_size() == 2 &&
                       IsPath(keys.Find("from")) && IsPath(keys.Find("to"))),
      "a file is a path in quotes, or { from = \"PATH\", to = "
      "\"NAME\" }");
}

absl::Status CheckOutput(const std::string& /*key*/,
                         const catalog::ParamValue& item) {
  if (absl::StrContains(item.string_value(), "**")) {
    return absl::InvalidArgumentError(
        "`**` does not reach into folders; name the folder, which comes whole");
  }
  return Unless(IsPath(item) && IsScratchName(PlainName(item.string_value())),
                "an output is a file, folder or pattern inside the scratch "
                "folder, without \"..\"");
}

absl::Status CheckSecret(const std::string& /*key*/,
                         const catalog::ParamValue& item) {
  return Unless(IsPath(item) &&
                    absl::c_all_of(item.string_value(),
                                   [](char c) {
                                     return absl::ascii_isalnum(c) || c == '_';
                                   }),
                "a secret is the name of an environment variable");
}

absl::Status CheckMetric(const std::string& /*key*/,
                         const catalog::ParamValue& item) {
  if (!item.has_struct_value()) {
    return Unless(IsPath(item), "a metric is a pattern in quotes, or a table");
  }
  const std::vector<std::string> known = {"pattern", "file", "key", "unit",
                                          "better"};
  for (const auto& [key, value] : item.struct_value().fields()) {
    if (!absl::c_linear_search(known, key)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "a metric has no key \"", key, "\"; ", SuggestName(key, known)));
    }
    if (!IsPath(value))
      return absl::InvalidArgumentError(key + " must be text in quotes");
  }
  const catalog::Params keys(item.struct_value());
  absl::Status valid =
      Unless(keys.Has("pattern") != keys.Has("file") &&
                 (keys.Has("file") || !keys.Has("key")),
             "a metric has either a `pattern`, or a `file` and a `key`");
  valid.Update(
      Unless(!keys.Has("file") || IsScratchName(PlainName(keys.Text("file"))),
             "its file must lie inside the scratch folder"));
  valid.Update(Unless(!keys.Has("better") || keys.Text("better") == "higher" ||
                          keys.Text("better") == "lower",
                      R"(better must be "higher" or "lower")"));
  return valid;
}

std::optional<catalog::ParamValue> NoIdentity(
    const catalog::ParamValue& /*value*/) {
  return std::nullopt;
}

// A case keeps its history when a metric is given a unit or a direction.
std::optional<catalog::ParamValue> MetricsIdentity(
    const catalog::ParamValue& metrics) {
  catalog::ParamValue bare = metrics;
  for (auto& [name, entry] : *bare.mutable_struct_value()->mutable_fields()) {
    if (!entry.has_struct_value()) continue;
    auto& keys = *entry.mutable_struct_value()->mutable_fields();
    keys.erase("unit");
    keys.erase("better");
    if (keys.contains("pattern")) entry = catalog::ParamValue(keys["pattern"]);
  }
  return bare;
}

absl::Status CheckVariable(const std::string& key,
                           const catalog::ParamValue& item) {
  if (key.empty() || absl::StrContains(key, '=') ||
      absl::StrContains(key, '\0')) {
    return absl::InvalidArgumentError("a variable needs a name without \"=\"");
  }
  return Unless(
      IsArgument(item) || (item.has_bool_value() && !item.bool_value()),
      "a variable is text in quotes, a number, or false to unset it");
}

absl::Status CheckParam(const std::string& /*key*/,
                        const catalog::ParamValue& item) {
  return Unless(IsArgument(item) || item.has_bool_value(),
                "a parameter is text in quotes, a number, true or false");
}

absl::Status CheckTolerance(const std::string& /*key*/,
                            const catalog::ParamValue& item) {
  return Unless(catalog::IsTolerance(item),
                "a tolerance is a number from 0 up, or a percentage in quotes "
                "such as \"1%\"");
}

catalog::ParamSpec Quiet(catalog::ParamSpec spec) {
  spec.quiet = true;
  return spec;
}

catalog::ParamSpec Param(std::string name, std::string help, std::string text,
                         Shape shape = Shape::kOne, ItemCheck check = nullptr) {
  return Quiet({.name = std::move(name),
                .help = std::move(help),
                .text = std::move(text),
                .shape = shape,
                .check_item = check});
}

catalog::ParamSpec Program(std::string name, std::string help) {
  catalog::ParamSpec spec = Param(std::move(name), std::move(help),
                                  "an argument", Shape::kList, CheckArgument);
  spec.required = spec.name == "command";
  spec.numbers = Numbers::kText;
  return spec;
}

catalog::ParamSpec Names(std::string name, std::string help) {
  catalog::ParamSpec spec =
      Param(std::move(name), std::move(help), "a path", Shape::kList);
  spec.internal = true;
  return spec;
}

std::vector<catalog::ParamSpec> CommandParams() {
  return {
      Program("command", "The program and its arguments; no shell reads them"),
      {.name = "params",
       .help = "Your own parameters, which replace {NAME} in commands, `env` "
               "and `files`",
       .text = "text, a number, true or false",
       .shape = Shape::kTable,
       .numbers = Numbers::kBoth,
       .check_item = CheckParam},
      {.name = "env",
       .help = "Environment variables",
       .text = "text, a number, or false to unset it",
       .variant = true,
       .shape = Shape::kTable,
       .quiet = true,
       .numbers = Numbers::kText,
       .check_item = CheckVariable},
      {.name = "files",
       .help = "What to send; if left out, what the commands name",
       .text = "a file, folder or pattern, relative to the suite",
       .shape = Shape::kList,
       .quiet = true,
       .names = catalog::ParamSpec::Files::kWork,
       .check_item = CheckFile},
      Param("secrets", "Variables that the commands get, and nothing keeps",
            "the name of a variable in the coordinator's environment",
            Shape::kList, CheckSecret),
      {.name = "not_secret",
       .help =
           "Names that sound like a secret's, but whose values may be shown",
       .text = "the name of a variable, parameter or option",
       .shape = Shape::kList,
       .quiet = true,
       .identity = NoIdentity},
      {.name = "outputs",
       .help = "What to bring back when the case ends",
       .text = "a file, folder or pattern in the scratch folder",
       .shape = Shape::kList,
       .quiet = true,
       .check_item = CheckOutput,
       .identity = NoIdentity},
      Program("setup", "Runs untimed, once before the first round"),
      Program("prepare", "Runs untimed before every run"),
      Program("cleanup", "Runs once when the case ends, however it ends"),
      {.name = "metrics",
       .help = "Numbers to take from the output, or from a file",
       .text = "a regular expression with the number in parentheses, or { "
               "pattern, or file and key; unit; better }",
       .shape = Shape::kTable,
       .quiet = true,
       .check_item = CheckMetric,
       .identity = MetricsIdentity},
      Param("time", "The metric that serves as the time", "a metric's name"),
      Quiet({.name = "time_unit",
             .help = "The unit of that metric; \"s\" if left out",
             .words = {"s", "ms", "us", "ns"}}),
      catalog::ExpectParam(),
      Param("tolerance", "For `expect`; none if left out",
            "a number, or a percentage in quotes", Shape::kOne, CheckTolerance),
      Quiet({.name = "output",
             .help = "How to read the output; it is recognised if left out",
             .words = {"text", "gbench", "runner", "discard"}}),
      {.name = "benchmark",
       .help = "Which of a Google Benchmark program's benchmarks to measure",
       .text = "a benchmark's name"},
      Quiet({.name = "runs",
             .help = "Runs in a round; as many as fit if left out",
             .range = catalog::ParamSpec::Range{.min = 1, .max = 10'000},
             .variant = true}),
      Names("executables", "The files that may be run"),
      Names("folders", "The folders that were sent empty"),
      Names("concealed", "The secrets whose marks stand in the other keys"),
  };
}

absl::Status CheckMetricNames(const catalog::Params& params) {
  std::vector<std::string> names;
  for (const auto& metric : params.Table("metrics"))
    names.push_back(metric.first);
  std::vector<std::pair<const char*, std::string>> uses;
  if (params.Has("time")) uses.emplace_back("time", params.Text("time"));
  // Such programs bring metrics of their own.
  const bool open = params.Text("output") == "gbench" ||
                    params.Text("output") == "runner" ||
                    params.Has("benchmark");
  for (const auto& entry : params.Table("expect")) {
    if (!open) uses.emplace_back("expect", entry.first);
  }
  for (const auto& [key, name] : uses) {
    if (params.Find("metrics").struct_value().fields().contains(name)) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        key, " names \"", name, "\", which is not in `metrics`; ",
        names.empty()
            ? "add metrics = { NAME = 'PATTERN' }, and give that NAME here"
            : SuggestName(name, names)));
  }
  return absl::OkStatus();
}

absl::Status Check(const catalog::Params& params) {
  for (const char* name : kCommandParams) {
    const std::vector<std::string> words = params.Texts(name);
    if (params.Has(name) && (words.empty() || words.front().empty())) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " names no program; write it as ", name,
                       " = [\"python3\", \"script.py\"]"));
    }
  }
  const std::string& output = params.Text("output");
  absl::Status valid = CheckMetricNames(params);
  valid.Update(
      Unless(params.Has("time") || !params.Has("time_unit"),
             "time_unit is the unit of `time`, which this case lacks"));
  if (params.Has("time")) {
    const std::string own = MetricSpecs(params)[params.Text("time")].unit;
    valid.Update(Unless(
        own.empty() || (SecondsIn(own) > 0 &&
                        SecondsIn(own) == SecondsIn(TimeUnitOf(params))),
        "the metric that serves as the time needs the unit s, ms, us or ns, "
        "and no other time_unit"));
  }
  valid.Update(
      Unless(!params.Has("time") || (output != "gbench" && output != "runner" &&
                                     !params.Has("benchmark")),
             "this program gives its own samples; leave `time` out"));
  valid.Update(
      Unless(!params.Has("benchmark") || output.empty() || output == "gbench",
             "benchmark goes only with output = \"gbench\""));
  return valid;
}

const bool kRegistered = catalog::RegisterWorkload({
    .name = "command",
    .role = catalog::WorkloadRole::kCommand,
    .summary = "Your own program or script, in a scratch folder",
    .metrics = "those of `metrics`; wall_s and outside_s; gpu_load",
    .backends = {"process"},
    .params = CommandParams(),
    .memory_bytes = [](const catalog::Params&, int) { return 0.0; },
    .check = Check,
});

}  // namespace
}  // namespace boardbench::command

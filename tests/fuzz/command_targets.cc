// What a user's command prints, and the command line that names it.

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "coordinator/suite/command_suite.h"
#include "tests/fuzz/target.h"
#include "workloads/command/google_benchmark.h"
#include "workloads/command/metric_file.h"
#include "workloads/command/metrics.h"

namespace boardbench {
namespace {

bool CheckGoogleBenchmark(const std::string& bytes) {
  const absl::StatusOr<v1::RoundReport> report =
      command::ReadGoogleBenchmark(bytes, "");
  if (!report.ok()) return false;
  Require(!report->samples_s().empty() && report->batch() >= 1,
          "a report has samples");
  for (const double sample : report->samples_s())
    Require(std::isfinite(sample) && sample > 0, "samples are times");
  v1::RoundReport sent;
  Require(sent.ParseFromString(report->SerializeAsString()),
          "the report can be sent");
  return true;
}

std::vector<std::string> GoogleBenchmarkSamples() {
  return {R"(Running ./bench
{"context": {"num_cpus": 4}, "benchmarks": [
{"name": "Sort/8", "run_name": "Sort/8", "run_type": "iteration", "iterations": 900, "real_time": 2.5e+01, "time_unit": "ns", "items": 8, "rate": NaN},
{"name": "Sort/8_median", "run_name": "Sort/8", "run_type": "aggregate", "aggregate_name": "median", "real_time": 25, "time_unit": "ns"}]}
)"};
}

// The first line is the pattern, and the rest is the output.
bool CheckMetric(const std::string& bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string::npos) return false;
  google::protobuf::Struct values;
  (*(*values.mutable_fields())["metrics"]
        .mutable_struct_value()
        ->mutable_fields())["m"] = catalog::TextValue(bytes.substr(0, end));
  const catalog::Params params(values);
  if (!AcceptedOrExplained(command::CheckPatterns(params))) return false;
  const std::string output = bytes.substr(end + 1);
  const absl::StatusOr<command::MetricValues> out =
      command::TakeMetrics(params, {output, ""});
  const absl::StatusOr<command::MetricValues> err =
      command::TakeMetrics(params, {"", output});
  Require(out.status() == err.status(), "stderr reads like stdout");
  Require(!out.ok() || out->contains("m"),
          "a metric is there, or its lack is an error");
  return out.ok();
}

std::vector<std::string> MetricSamples() {
  return {
      "loss: ([-0-9.e]+)$\nepoch 1 loss: 0.5\repoch 2 loss: 2e-1\r\ndone\n"};
}

bool CheckMetricFile(const std::string& bytes) {
  const absl::StatusOr<double> value =
      command::ReadMetricFile(bytes, "f", "a.fps");
  Require(value.ok() || !value.status().message().empty(),
          "a failure says why");
  return value.ok();
}

std::vector<std::string> MetricFileSamples() {
  return {R"({"a": {"fps": 1.5, "n": [1, NaN]}})",
          "n;a.fps\n1;2,5\n2;\"3,5\"\n"};
}

// The input holds the arguments, parted by NULs.
bool CheckCommandLine(const std::string& bytes) {
  std::vector<std::string> arguments = absl::StrSplit(bytes, '\0');
  for (std::string& argument : arguments) {
    // One that names a file outside the working folder is rewritten.
    if (argument.find('/') != std::string::npos) argument = "path";
  }
  const absl::StatusOr<suite::Suite> suite =
      suite::CommandSuite({.arguments = arguments});
  if (!AcceptedOrExplained(suite.status())) return false;
  const catalog::ParamValue& command =
      suite->tables.at(0).sweeps.at(0).values.at(0);
  std::map<std::string, std::string> by_mark;
  for (const auto& [name, value] : suite->secrets)
    by_mark[SecretMark(name)] = value;
  std::vector<std::string> kept;
  for (const catalog::ParamValue& word : command.list_value().values())
    kept.push_back(absl::StrReplaceAll(word.string_value(), by_mark));
  Require(kept == arguments, "arguments arrive as they were given");
  return true;
}

std::vector<std::string> CommandLineSamples() {
  using std::string_literals::operator""s;
  return {"python3\0-c\0print(\"a\\tb\", 'é')\n\0--n={n}"s,
          "sh\0-c\0A_KEY='a b' get --token t0ken\0--password\0p\"w\nd"s};
}

const bool kCommandTargets =
    RegisterFuzzTarget("command_gbench",
                       {GoogleBenchmarkSamples, CheckGoogleBenchmark}) &&
    RegisterFuzzTarget("command_metric", {MetricSamples, CheckMetric}) &&
    RegisterFuzzTarget("command_metric_file",
                       {MetricFileSamples, CheckMetricFile}) &&
    RegisterFuzzTarget("command_line", {CommandLineSamples, CheckCommandLine});

}  // namespace
}  // namespace boardbench

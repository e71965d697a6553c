#include "workloads/command/google_benchmark.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/reader.h"
#include "common/stats/interval.h"
#include "workloads/command/metric_file.h"
#include "workloads/command/rules.h"

namespace boardbench::command {
namespace {

using Rows = std::vector<const json::Json*>;

// The numbers of a row that are not counters.
constexpr std::string_view kOwnKeys[] = {
    "family_index", "per_family_instance_index",
    "repetitions",  "repetition_index",
    "threads",      "iterations",
    "real_time",    "cpu_time"};

// What the library adds to a name for the way that a benchmark is run.
constexpr char kNameEndings[] =
    "(/(real_time|manual_time|process_time|(min_time|min_warmup_time|"
    "iterations|repeats|threads):[0-9.]+))*";

std::optional<size_t> FindStart(std::string_view output) {
  static const RE2* const start =
      new RE2(R"(\{\s*"(?:context"\s*:\s*\{|benchmarks"\s*:\s*\[))");
  re2::StringPiece match;
  if (!start->Match({output.data(), output.size()}, 0, output.size(),
                    RE2::UNANCHORED, &match, 1)) {
    return std::nullopt;
  }
  return match.data() - output.data();
}

// The library writes each row in one piece, and the program prints what it
// likes between them. So the rows are taken one by one.
absl::StatusOr<std::vector<json::Json>> ParseRows(std::string_view output) {
  static const RE2* const flat_object = new RE2(
      R"re((\{\s*"(?:[^"\\\n]|\\.)*"\s*:(?:[^{}"]|"(?:[^"\\\n]|\\.)*")*\}))re",
      RE2::Latin1);
  const std::optional<size_t> start = FindStart(output);
  if (!start) {
    return absl::InvalidArgumentError(
        "the command printed no Google Benchmark JSON; give it "
        "--benchmark_format=json");
  }
  re2::StringPiece rest(output.data() + *start, output.size() - *start);
  std::vector<json::Json> rows;
  for (std::string text; RE2::FindAndConsume(&rest, *flat_object, &text);) {
    if (!absl::StrContains(text, "\"time_unit\"") &&
        !absl::StrContains(text, "\"run_type\"")) {
      continue;
    }
    absl::StatusOr<json::Json> row =
        json::ParseJson(WithoutNonFiniteNumbers(text));
    if (!row.ok()) {
      return absl::InvalidArgumentError(
          "a row of the command's Google Benchmark JSON is broken; print "
          "nothing from other threads while the library reports");
    }
    rows.push_back(*std::move(row));
  }
  return rows;
}

std::string TextAt(const json::Json& row, const char* key) {
  return json::StringOf(json::Member(row, key));
}

double NumberAt(const json::Json& row, const char* key) {
  const json::Json& value = json::Member(row, key);
  return value.IsNumber() ? value.GetDouble() : 0;
}

double SecondsAt(const json::Json& row, const char* key) {
  return NumberAt(row, key) * SecondsIn(TextAt(row, "time_unit"));
}

std::string NameOf(const json::Json& row) {
  return TextAt(row, row.HasMember("run_name") ? "run_name" : "name");
}

absl::Status Unchosen(std::vector<std::string> names, const std::string& name) {
  if (names.empty()) {
    return absl::NotFoundError("the command's JSON holds no benchmark");
  }
  if (!name.empty()) {
    return absl::NotFoundError(absl::StrCat("the command has no benchmark \"",
                                            name, "\"; ",
                                            SuggestName(name, names)));
  }
  constexpr size_t kMostListed = 30;
  const size_t count = names.size();
  names.resize(std::min(count, kMostListed));
  return absl::InvalidArgumentError(absl::StrCat(
      "the command ran ", count,
      " benchmarks; choose one with --benchmark_filter, or in a suite any of "
      "them with benchmark = [\"",
      absl::StrJoin(names, "\", \""), "\"]"));
}

// "Paced" means "Paced/real_time", if it can mean nothing else.
std::string FullName(const std::vector<json::Json>& rows,
                     const std::string& name) {
  const RE2 longer(RE2::QuoteMeta(name) + kNameEndings, RE2::Quiet);
  std::set<std::string> meant;
  for (const json::Json& row : rows) {
    if (RE2::FullMatch(NameOf(row), longer)) meant.insert(NameOf(row));
  }
  return meant.size() == 1 ? *meant.begin() : name;
}

// The repetitions, or their median where only aggregates were printed.
absl::StatusOr<Rows> ChooseRows(const std::vector<json::Json>& all,
                                const std::string& wanted) {
  const std::string name = FullName(all, wanted);
  std::vector<std::string> names;
  Rows repetitions;
  Rows medians;
  for (const json::Json& row : all) {
    const bool aggregate = TextAt(row, "run_type") == "aggregate";
    if (aggregate && TextAt(row, "aggregate_name") != "median") continue;
    if (!absl::c_linear_search(names, NameOf(row)))
      names.push_back(NameOf(row));
    if (name.empty() || NameOf(row) == name) {
      (aggregate ? medians : repetitions).push_back(&row);
    }
  }
  const Rows& rows = repetitions.empty() ? medians : repetitions;
  if (rows.empty() || (name.empty() && names.size() > 1)) {
    return Unchosen(names, name);
  }
  return rows;
}

absl::Status AddRow(const json::Json& row, v1::RoundReport& report) {
  if (json::Member(row, "error_occurred").IsTrue() ||
      json::Member(row, "skipped").IsTrue()) {
    return absl::AbortedError(absl::StrCat(
        "benchmark ", NameOf(row), " gave up: ", TextAt(row, "error_message"),
        TextAt(row, "skip_message")));
  }
  const double seconds = SecondsAt(row, "real_time");
  if (!(seconds > 0) || !std::isfinite(seconds)) {
    return absl::InvalidArgumentError(
        absl::StrCat("benchmark ", NameOf(row),
                     " has no real_time above zero with a time_unit"));
  }
  report.add_samples_s(seconds);
  // An aggregate's `iterations` counts repetitions. Either way, it is a mean.
  report.set_batch(static_cast<uint64_t>(
      std::clamp(NumberAt(row, "iterations"), 1.0, 1e18)));
  for (const auto& [name, value] : json::Members(row)) {
    if (value.IsNumber() &&
        !absl::c_linear_search(kOwnKeys, json::StringOf(name))) {
      (*report.mutable_metrics())[json::StringOf(name)] = value.GetDouble();
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool HasGoogleBenchmarkJson(std::string_view output) {
  return absl::StrContains(AbslView(output), "\"benchmarks\"") &&
         absl::StrContains(AbslView(output), "\"time_unit\"") &&
         FindStart(output);
}

absl::StatusOr<v1::RoundReport> ReadGoogleBenchmark(std::string_view output,
                                                    const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<json::Json> all, ParseRows(output));
  ASSIGN_OR_RETURN(const Rows rows, ChooseRows(all, name));
  v1::RoundReport report;
  report.set_outcome(v1::RoundReport::UNVERIFIED);
  for (const json::Json* row : rows) RETURN_IF_ERROR(AddRow(*row, report));
  std::vector<double> cpu_s;
  for (const json::Json* row : rows)
    cpu_s.push_back(SecondsAt(*row, "cpu_time"));
  if (const double median = stats::Median(cpu_s); median > 0)
    report.set_cpu_s(median);
  (*report.mutable_details())["benchmark"] = NameOf(*rows.front());
  return report;
}

std::string GoogleBenchmarkFilter(const std::string& name) {
  std::string filter = "^";
  for (const char c : name) {
    if (absl::StrContains(".[\\()*+?{|^$", c)) filter += '\\';
    filter += c;
  }
  return absl::StrCat(filter, kNameEndings, "$");
}

}  // namespace boardbench::command

#include "workloads/command/google_benchmark.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "workloads/command/metrics.h"

namespace boardbench {
namespace {

using Rows = std::vector<const nlohmann::json*>;

// The numbers of a row that are not counters.
constexpr std::string_view kOwnKeys[] = {
    "family_index", "per_family_instance_index",
    "repetitions",  "repetition_index",
    "threads",      "iterations",
    "real_time",    "cpu_time"};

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

absl::StatusOr<nlohmann::json> Parse(std::string_view output) {
  const std::optional<size_t> start = FindStart(output);
  if (!start) {
    return absl::InvalidArgumentError(
        "the command printed no Google Benchmark JSON; give it "
        "--benchmark_format=json");
  }
  std::string text(output.substr(*start));
  // The library writes these, though JSON has no such numbers.
  RE2::GlobalReplace(&text, R"re((?i)":\s*-?(?:nan|infinity|inf)\b)re",
                     "\": null");
  nlohmann::json document;
  try {
    std::istringstream(text) >> document;
  } catch (const nlohmann::json::exception& error) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the command's Google Benchmark JSON is broken or too long (",
        error.what(), "); print nothing else on stdout meanwhile"));
  }
  return document;
}

std::string TextAt(const nlohmann::json& row, const char* key) {
  const auto found = row.find(key);
  return found != row.end() && found->is_string() ? found->get<std::string>()
                                                  : "";
}

double NumberAt(const nlohmann::json& row, const char* key) {
  const auto found = row.find(key);
  return found != row.end() && found->is_number() ? found->get<double>() : 0;
}

bool FlagAt(const nlohmann::json& row, const char* key) {
  const auto found = row.find(key);
  return found != row.end() && *found == true;
}

std::string NameOf(const nlohmann::json& row) {
  return TextAt(row, row.contains("run_name") ? "run_name" : "name");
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

// The repetitions, or their median where only aggregates were printed.
absl::StatusOr<Rows> ChooseRows(const nlohmann::json& all,
                                const std::string& name) {
  std::vector<std::string> names;
  Rows repetitions;
  Rows medians;
  for (const nlohmann::json& row : all) {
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

absl::Status AddRow(const nlohmann::json& row, v1::RoundReport& report) {
  if (FlagAt(row, "error_occurred") || FlagAt(row, "skipped")) {
    return absl::AbortedError(absl::StrCat(
        "benchmark ", NameOf(row), " gave up: ", TextAt(row, "error_message"),
        TextAt(row, "skip_message")));
  }
  const double seconds =
      NumberAt(row, "real_time") * SecondsIn(TextAt(row, "time_unit"));
  if (!(seconds > 0) || !std::isfinite(seconds)) {
    return absl::InvalidArgumentError(
        absl::StrCat("benchmark ", NameOf(row),
                     " has no real_time above zero with a time_unit"));
  }
  report.add_samples_s(seconds);
  // An aggregate's `iterations` counts repetitions. Either way, it is a mean.
  report.set_batch(static_cast<uint64_t>(
      std::clamp(NumberAt(row, "iterations"), 1.0, 1e18)));
  for (const auto& item : row.items()) {
    if (item.value().is_number() &&
        !absl::c_linear_search(kOwnKeys, item.key())) {
      (*report.mutable_metrics())[item.key()] = item.value().get<double>();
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
  ASSIGN_OR_RETURN(const nlohmann::json document, Parse(output));
  const auto all = document.find("benchmarks");
  if (all == document.end() || !all->is_array()) return Unchosen({}, name);
  ASSIGN_OR_RETURN(const Rows rows, ChooseRows(*all, name));
  v1::RoundReport report;
  report.set_outcome(v1::RoundReport::UNVERIFIED);
  for (const nlohmann::json* row : rows) RETURN_IF_ERROR(AddRow(*row, report));
  (*report.mutable_details())["benchmark"] = NameOf(*rows.front());
  return report;
}

std::string GoogleBenchmarkFilter(const std::string& name) {
  std::string filter = "^";
  for (const char c : name) {
    if (absl::StrContains(".[\\()*+?{|^$", c)) filter += '\\';
    filter += c;
  }
  return filter + "$";
}

}  // namespace boardbench

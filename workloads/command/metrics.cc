#include "workloads/command/metrics.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/command/metric_file.h"
#include "workloads/command/printed_number.h"
#include "workloads/command/rules.h"

namespace boardbench::command {
namespace {

// The first group of the last match, or all of a match without groups.
std::optional<MatchedText> LastMatch(const RE2& pattern,
                                     const std::string& text) {
  const int parts = pattern.NumberOfCapturingGroups() > 0 ? 2 : 1;
  re2::StringPiece match[2];
  const auto place = [&](const char* at) -> size_t { return at - text.data(); };
  std::optional<MatchedText> last;
  for (size_t from = 0;
       from < text.size() &&
       pattern.Match(text, from, text.size(), RE2::UNANCHORED, match, parts);) {
    const re2::StringPiece taken = match[parts - 1];
    // [0-9.]+ takes a sentence's full stop too, and that is no later number.
    if (!taken.empty() && (!last || taken.ToString().find_first_not_of(".,") !=
                                        std::string::npos)) {
      last = {text, place(taken.begin()), place(taken.end()),
              place(match[0].begin()), place(match[0].end())};
    }
    from = std::max<size_t>(from + 1, place(match[0].end()));
  }
  return last;
}

// A progress bar ends its lines with a carriage return alone.
std::string AsSeen(std::string_view output) {
  return WithoutEscapes(
      absl::StrReplaceAll(AbslView(output), {{"\r\n", "\n"}, {"\r", "\n"}}));
}

absl::StatusOr<double> FromOutput(const std::string& name,
                                  const std::string& pattern,
                                  const CommandOutput& output) {
  // ^ and $ match at each line.
  const RE2 compiled("(?m)" + pattern, RE2::Quiet);
  const std::string subject = absl::StrCat("the pattern of metric ", name,
                                           ", '", pattern, "', matched ");
  for (const std::string_view stream : {output.out, output.err}) {
    const std::string text = AsSeen(stream);
    const std::optional<MatchedText> capture = LastMatch(compiled, text);
    if (!capture) continue;
    absl::StatusOr<double> number = ReadCapturedNumber(*capture, pattern);
    if (number.ok()) return number;
    return absl::InvalidArgumentError(
        absl::StrCat(subject, number.status().message()));
  }
  return absl::NotFoundError(subject + "nothing in the output");
}

absl::StatusOr<double> FromFile(const std::string& name, const MetricSpec& spec,
                                const CommandOutput& output) {
  const absl::StatusOr<std::string> bytes = output.read_file(spec.file);
  absl::StatusOr<double> number =
      bytes.ok() ? ReadMetricFile(*bytes, spec.file, spec.key) : bytes.status();
  if (number.ok()) return number;
  return absl::InvalidArgumentError(
      absl::StrCat("metric ", name, ": ", number.status().message()));
}

}  // namespace

absl::Status CheckPatterns(const catalog::Params& params) {
  for (const auto& [name, spec] : MetricSpecs(params)) {
    const RE2 compiled(spec.pattern, RE2::Quiet);
    if (!compiled.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("metric ", name, " is not a valid regular expression (",
                       compiled.error(),
                       "); the syntax is RE2's, which has no look-around or "
                       "back-reference"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<MetricValues> TakeMetrics(const catalog::Params& params,
                                         const CommandOutput& output) {
  MetricValues values;
  for (const auto& [name, spec] : MetricSpecs(params)) {
    ASSIGN_OR_RETURN(values[name], spec.file.empty()
                                       ? FromOutput(name, spec.pattern, output)
                                       : FromFile(name, spec, output));
  }
  return values;
}

}  // namespace boardbench::command

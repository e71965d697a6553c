#include "coordinator/store/retention.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "coordinator/config/quantities.h"

namespace boardbench::store {

Pruning PlanPruning(const std::vector<RunListing>& runs,
                    const Retention& retention) {
  // Old runs that were imported today must not push out one's own newest.
  std::vector<RunListing> by_date = runs;
  std::stable_sort(by_date.begin(), by_date.end(),
                   [](const RunListing& a, const RunListing& b) {
                     return a.started_unix_s > b.started_unix_s;
                   });
  Pruning pruning;
  for (size_t i = retention.newest; i < by_date.size(); ++i) {
    const RunListing& run = by_date[i];
    if (absl::FromUnixSeconds(run.started_unix_s) > retention.after) continue;
    if (retention.unfinished && !run.finished_unix_s) {
      ++pruning.spared_unfinished;
    } else if (retention.labelled && !run.label.empty()) {
      ++pruning.spared_labelled;
    } else {
      pruning.doomed.push_back(run);
    }
  }
  return pruning;
}

std::optional<Seconds> ParseAge(const std::string& text) {
  constexpr Seconds kDay{24 * 60 * 60};
  constexpr std::pair<const char*, int> kDaysIn[] = {
      {"d", 1},    {"day", 1},    {"days", 1},   {"w", 7},
      {"week", 7}, {"weeks", 7},  {"month", 31}, {"months", 31},
      {"y", 366},  {"year", 366}, {"years", 366}};
  const std::string lower =
      absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
  for (const auto& [unit, days] : kDaysIn) {
    absl::string_view number = lower;
    double count = 0;
    if (absl::ConsumeSuffix(&number, unit) &&
        absl::SimpleAtod(number, &count) && count >= 0 &&
        std::isfinite(kDay.count() * days * count)) {
      return kDay * days * count;
    }
  }
  std::string letters = lower;
  std::erase_if(letters, [](char c) { return !absl::ascii_isalpha(c); });
  if (letters == "m") return std::nullopt;
  return config::ParseDuration(text);
}

}  // namespace boardbench::store

#include "coordinator/archive/show_history.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/screen.h"
#include "coordinator/fleet/selector.h"
#include "coordinator/store/store.h"
#include "reports/analysis/gate/history.h"
#include "reports/render/document/gate_json.h"
#include "reports/render/text/terminal.h"

namespace boardbench {
namespace {

// A label is the case's name, then what tells it from others of that name.
bool Matches(const std::string& term, const Series& series) {
  return term == series.key.case_id || term == series.label ||
         series.label.starts_with(term + " ") ||
         fnmatch(term.c_str(), series.label.c_str(), 0) == 0;
}

absl::Status KeepCases(const std::vector<std::string>& terms,
                       std::vector<Series>& all) {
  for (const std::string& term : terms) {
    if (std::any_of(all.begin(), all.end(),
                    [&](const Series& one) { return Matches(term, one); })) {
      continue;
    }
    std::set<std::string> names;
    for (const Series& series : all)
      names.insert(series.label.substr(0, series.label.find(' ')));
    return absl::InvalidArgumentError(absl::StrCat(
        "no finished run has a case \"", term, "\"; ",
        names.empty() ? "`boardbench run` makes one"
                      : SuggestName(term, {names.begin(), names.end()})));
  }
  std::erase_if(all, [&](const Series& series) {
    return !terms.empty() &&
           std::none_of(terms.begin(), terms.end(), [&](const auto& term) {
             return Matches(term, series);
           });
  });
  return absl::OkStatus();
}

// Tags are the fleet's of today, and a device may have left it since.
absl::Status KeepDevices(const Lab& lab, const std::vector<std::string>& on,
                         std::vector<Series>& all) {
  if (on.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<Device> devices, lab.LoadFleet());
  std::set<std::string> names;
  for (const Device& device : devices) names.insert(device.name);
  for (const Series& series : all) {
    if (names.insert(series.key.device).second)
      devices.push_back({.name = series.key.device});
  }
  ASSIGN_OR_RETURN(devices, SelectDevices(devices, on));
  names.clear();
  for (const Device& device : devices) names.insert(device.name);
  std::erase_if(
      all, [&](const Series& one) { return !names.contains(one.key.device); });
  return absl::OkStatus();
}

absl::StatusOr<std::vector<CaseHistory>> LoadHistories(
    const Lab& lab, const HistoryOptions& options) {
  std::vector<CaseHistory> histories;
  if (!Exists(lab.store_path()) && options.cases.empty()) return histories;
  ASSIGN_OR_RETURN(const Store store, OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(std::vector<Series> all, store.series().ListSeries());
  RETURN_IF_ERROR(KeepDevices(lab, options.on, all));
  RETURN_IF_ERROR(KeepCases(options.cases, all));
  std::vector<SeriesKey> keys;
  keys.reserve(all.size());
  for (const Series& series : all) keys.push_back(series.key);
  ASSIGN_OR_RETURN(all,
                   store.series().LoadSeries(keys, {.most = options.last}));
  for (Series& series : all) {
    if (std::any_of(series.observations.begin(), series.observations.end(),
                    [](const Observation& seen) {
                      return seen.status != v1::CASE_UNSUPPORTED;
                    })) {
      histories.push_back(TraceHistory(std::move(series)));
    }
  }
  return histories;
}

std::string Render(const std::vector<CaseHistory>& histories,
                   const HistoryOptions& options) {
  if (options.json) return HistoryJson(histories);
  if (histories.empty()) return "No finished run has a result to show.\n";
  const bool colour = WantsColour(STDOUT_FILENO);
  return options.cases.empty() && histories.size() > 1
             ? HistoryOverviewText(histories, colour)
             : HistoryText(histories, colour);
}

}  // namespace

CommandResult ShowHistory(const Lab& lab, const HistoryOptions& options) {
  if (options.last == 0)
    return absl::InvalidArgumentError("--last needs at least 1 run");
  ASSIGN_OR_RETURN(const auto histories, LoadHistories(lab, options));
  std::cout << Render(histories, options);
  return ExitCode::kDone;
}

}  // namespace boardbench

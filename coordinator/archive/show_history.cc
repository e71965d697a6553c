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
#include "reports/render/document/gate_json.h"
#include "reports/render/text/terminal.h"

namespace boardbench::archive {
namespace {

// A label is the case's name, then what tells it from others of that name.
bool Matches(const std::string& term, const model::Series& series) {
  return term == series.key.case_id || term == series.label ||
         series.label.starts_with(term + " ") ||
         fnmatch(term.c_str(), series.label.c_str(), 0) == 0;
}

absl::Status KeepCases(const std::vector<std::string>& terms,
                       std::vector<model::Series>& all) {
  for (const std::string& term : terms) {
    if (std::any_of(all.begin(), all.end(), [&](const model::Series& one) {
          return Matches(term, one);
        })) {
      continue;
    }
    std::set<std::string> names;
    for (const model::Series& series : all)
      names.insert(series.label.substr(0, series.label.find(' ')));
    return absl::InvalidArgumentError(absl::StrCat(
        "no finished run has a case \"", term, "\"; ",
        names.empty() ? "`boardbench run` makes one"
                      : SuggestName(term, {names.begin(), names.end()})));
  }
  std::erase_if(all, [&](const model::Series& series) {
    return !terms.empty() &&
           std::none_of(terms.begin(), terms.end(), [&](const auto& term) {
             return Matches(term, series);
           });
  });
  return absl::OkStatus();
}

// Tags are the fleet's of today, and a device may have left it since.
absl::Status KeepDevices(const lab::Lab& lab,
                         const std::vector<std::string>& on,
                         std::vector<model::Series>& all) {
  if (on.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<fleet::Device> devices, lab.LoadFleet());
  std::set<std::string> names;
  for (const fleet::Device& device : devices) names.insert(device.name);
  for (const model::Series& series : all) {
    if (names.insert(series.key.device).second)
      devices.push_back({.name = series.key.device});
  }
  ASSIGN_OR_RETURN(devices, fleet::SelectDevices(devices, on));
  names.clear();
  for (const fleet::Device& device : devices) names.insert(device.name);
  std::erase_if(all, [&](const model::Series& one) {
    return !names.contains(one.key.device);
  });
  return absl::OkStatus();
}

absl::StatusOr<std::vector<model::CaseHistory>> LoadHistories(
    const lab::Lab& lab, const HistoryOptions& options) {
  std::vector<model::CaseHistory> histories;
  if (!os::Exists(lab.store_path()) && options.cases.empty()) return histories;
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  ASSIGN_OR_RETURN(std::vector<model::Series> all, store.series().ListSeries());
  RETURN_IF_ERROR(KeepDevices(lab, options.on, all));
  RETURN_IF_ERROR(KeepCases(options.cases, all));
  std::vector<model::SeriesKey> keys;
  keys.reserve(all.size());
  for (const model::Series& series : all) keys.push_back(series.key);
  ASSIGN_OR_RETURN(all,
                   store.series().LoadSeries(keys, {.most = options.last}));
  CaseHistories tracer(store);
  for (model::Series& series : all) {
    ASSIGN_OR_RETURN(auto history, tracer.Trace(std::move(series)));
    if (history) histories.push_back(*std::move(history));
  }
  return histories;
}

std::string Render(const std::vector<model::CaseHistory>& histories,
                   const HistoryOptions& options) {
  if (options.json) return document::HistoryJson(histories);
  if (histories.empty()) return "No finished run has a result to show.\n";
  const bool colour = console::WantsColour(STDOUT_FILENO);
  return options.cases.empty() && histories.size() > 1
             ? text::HistoryOverviewText(histories, colour)
             : text::HistoryText(histories, colour);
}

}  // namespace

console::CommandResult ShowHistory(const lab::Lab& lab,
                                   const HistoryOptions& options) {
  if (options.last == 0)
    return absl::InvalidArgumentError("--last needs at least 1 run");
  ASSIGN_OR_RETURN(const auto histories, LoadHistories(lab, options));
  std::cout << Render(histories, options);
  return console::ExitCode::kDone;
}

}  // namespace boardbench::archive

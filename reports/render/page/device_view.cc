#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/board_text.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

constexpr size_t kMostDevicesUnfolded = 4;
constexpr size_t kMostNamedOfDevice = 4;

View::Pairs CardFacts(const model::Report& report,
                      const model::ReportedDevice& device) {
  View::Pairs pairs;
  if (device.facts) {
    const v1::DeviceFacts& facts = *device.facts;
    const bool limited =
        facts.has_cpus_usable() && facts.cpus_usable() != facts.cpus_online();
    pairs = {
        {"Board", facts.board()},
        {"Processor",
         Joined(
             {facts.cpu(), facts.architecture(),
              facts.has_cpus_online() ? Count(facts.cpus_online(), "CPU") : "",
              limited ? absl::StrCat(facts.cpus_usable(), " usable") : ""})},
        {"Memory", facts.has_memory_bytes()
                       ? FormatBytes(static_cast<double>(facts.memory_bytes()))
                       : ""},
        {"System", Joined({facts.os(), facts.kernel()})},
        {"Set-up", Joined(wording::FactTexts(facts))},
        {"Host name", facts.hostname()}};
  }
  pairs.insert(
      pairs.end(),
      {{"Address", device.address},
       {"Tags", absl::StrJoin(device.tags, ", ")},
       {"Price", device.price ? measure::GroupedNumber(*device.price) : ""},
       {"Agent", device.agent_version}});
  if (report.runs.size() > 1) {
    const v1::RunPlan& plan = report.runs[device.run].plan;
    pairs.emplace_back("Run",
                       Joined({plan.run_id(), plan.label(),
                               wording::DateText(plan.started_unix_s())}));
  }
  return pairs;
}

// One for each status and each kind of warning.
std::vector<View> TroublesOf(const model::Report& report, size_t device) {
  std::map<v1::CaseStatus, std::vector<std::string>> failures;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const model::Result& result = report.results[report.IndexOf(device, i)];
    if (result.status != v1::CASE_OK && result.status != v1::CASE_UNSUPPORTED)
      failures[result.status].push_back(report.CaseOf(result).label());
  }
  std::map<model::WarningKind, std::vector<std::string>> warnings;
  for (const model::Warning& warning : report.warnings) {
    if (warning.device != device) continue;
    warnings[warning.kind].push_back(
        warning.case_index ? report.cases[*warning.case_index].spec.label()
                           : wording::WarningDetail(report, warning));
  }
  std::vector<View> troubles;
  troubles.reserve(failures.size() + warnings.size());
  for (const auto& [status, labels] : failures) {
    troubles.emplace_back()
        .Text("title", wording::StatusText(status))
        .Text("text", wording::ListText(labels, kMostNamedOfDevice))
        .Text("level", model::IsPending(status) ? "warn" : "bad");
  }
  for (const auto& [kind, items] : warnings) {
    troubles.emplace_back()
        .Text("title", wording::TextOf(kind).title)
        .Text("text", wording::ListText(items, kMostNamedOfDevice))
        .Text("level", "warn");
  }
  return troubles;
}

std::string DifferencesTable(const model::OddBoard& odd) {
  HtmlTable table("stacks",
                  {{"Differs in"}, {"This board"}, {"Most of its model"}});
  for (const model::FactDifference& difference : odd.differences)
    table.Add({{difference.fact},
               {.text = difference.own, .style = "main"},
               {difference.usual}});
  return table.Html();
}

}  // namespace

View DeviceView(const model::Report& report, const charts::Selection& selection,
                size_t device) {
  const model::ReportedDevice& own = report.devices[device];
  View view;
  view.Text("anchor", DeviceAnchor(device))
      .Text("name", own.name)
      .Text("board", own.facts ? Joined({own.facts->board(), own.facts->cpu()})
                               : "the job did not start")
      .Text("tags", absl::StrJoin(own.tags, ", "))
      .Flag("open", report.devices.size() <= kMostDevicesUnfolded)
      .Facts("facts", CardFacts(report, own))
      .List("troubles", TroublesOf(report, device));
  for (const model::OddBoard& odd : report.fleet.odd_boards) {
    if (odd.device == device)
      view.Flag("is_odd", true).Markup("differences", DifferencesTable(odd));
  }
  if (const auto chart =
          charts::RooflineChart(report, device, /*hints=*/selection.is_whole()))
    view.List("roofline", {FigureView(*chart)});
  return view;
}

}  // namespace boardbench::page

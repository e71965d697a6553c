#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

// Each different way in which the cases were told to stop.
std::vector<std::string> SettingsTexts(const model::Report& report) {
  constexpr size_t kMostListed = 4;
  std::map<std::string, std::vector<std::string>> labels;
  for (const model::ReportedCase& reported : report.cases) {
    const v1::Settings& settings = reported.spec.settings();
    labels[absl::StrCat(
               settings.has_question() ? "Until the gate can tell a change of "
                                       : "Precision ±",
               wording::PercentText(settings.has_question()
                                        ? settings.question().limit()
                                        : settings.precision()),
               ", budget ", FormatWait(Seconds(settings.budget_s())), ", ",
               settings.min_rounds(), " to ", settings.max_rounds(), " rounds")]
        .push_back(reported.spec.label());
  }
  std::vector<std::string> texts;
  texts.reserve(labels.size());
  for (const auto& [settings, cases] : labels) {
    texts.push_back(absl::StrCat(settings, ": ",
                                 labels.size() == 1
                                     ? "every case"
                                     : wording::ListText(cases, kMostListed),
                                 "."));
  }
  return texts;
}

View RunView(const model::Report& report, size_t index) {
  constexpr size_t kMostNamed = 8;
  const model::ReportedRun& run = report.runs[index];
  const v1::RunPlan& plan = run.plan;
  std::set<std::string> agents;
  std::vector<std::string> devices;
  for (const model::ReportedDevice& device : report.devices) {
    if (device.run != index) continue;
    devices.push_back(device.name);
    if (!device.agent_version.empty()) agents.insert(device.agent_version);
  }
  View view;
  view.Text("run", plan.run_id())
      .Text("command", wording::CommandText(plan))
      .Text("suite_name", plan.suite_name())
      .Text("suite_text", plan.suite_text())
      .Facts(
          "facts",
          {{"Label", plan.label()},
           {"Started",
            Joined({wording::DateText(plan.started_unix_s()),
                    wording::DurationText(run),
                    plan.imported() ? "imported from another lab" : ""})},
           {"Devices", wording::ListText(devices, kMostNamed)},
           {"Git commit", plan.git_commit() +
                              (plan.git_dirty() ? ", with edited files" : "")},
           {"Coordinator", plan.coordinator_version()},
           {"Agents", absl::StrJoin(agents, ", ")},
           {"Shuffle seed", absl::StrCat(plan.job().shuffle_seed())}});
  return view;
}

}  // namespace

void AddMethod(const model::Report& report, View& page) {
  std::vector<View> runs;
  runs.reserve(report.runs.size());
  for (size_t i = 0; i < report.runs.size(); ++i)
    runs.push_back(RunView(report, i));
  page.Text("version", report.plan().coordinator_version())
      .TextList("settings", SettingsTexts(report))
      .List("runs", std::move(runs));
}

}  // namespace boardbench::page

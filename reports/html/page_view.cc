#include "reports/html/page_view.h"

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/text.h"
#include "reports/board/board_text.h"
#include "reports/comparisons.h"
#include "reports/explain/explain.h"
#include "reports/explain/sentences.h"
#include "reports/html/findings_view.h"
#include "reports/notices.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

// More than this would push the winners off the first screen.
constexpr size_t kMostFailuresOnTop = 3;

View NoticeView(const Notice& notice) {
  View view;
  view.Text("title", notice.title)
      .Text("message", notice.text)
      .Flag("failure", notice.is_failure)
      .TextList("subjects", notice.subjects);
  return view;
}

void AddNotices(const Report& report, View& page) {
  std::vector<View> failures;
  std::vector<View> others;
  size_t failures_below = 0;
  for (const Notice& notice : StatusNotices(report)) {
    const bool on_top =
        notice.is_failure && failures.size() < kMostFailuresOnTop;
    failures_below += notice.is_failure && !on_top;
    (on_top ? failures : others).push_back(NoticeView(notice));
  }
  for (const Notice& notice : WarningNotices(report)) {
    others.push_back(NoticeView(notice));
  }
  if (failures_below > 0) {
    page.Text("more_failures", Count(failures_below, "more failure"));
  }
  if (!report.warnings.empty()) {
    page.Text("warning_count", Count(report.warnings.size(), "warning"));
  }
  page.List("failures", std::move(failures)).List("notes", std::move(others));
}

// Who came first, and how the others stand to it.
void AddContest(const Report& report, const ReportedCase& reported, View& row) {
  constexpr size_t kMostTiedNamed = 3;
  const Outcome outcome = OutcomeOf(report, reported);
  std::vector<std::string> leaders = {
      report.results[reported.ranking[0]].device};
  const Result* next = nullptr;
  for (const size_t index : std::span(reported.ranking).subspan(1)) {
    const Result& result = report.results[index];
    if (result.against_fastest->verdict == Verdict::kTie) {
      leaders.push_back(result.device);
    } else if (next == nullptr) {
      next = &result;
    }
  }
  row.Text(outcome == Outcome::kWon ? "winner" : "leaders",
           ListText(leaders, kMostTiedNamed));
  if (outcome != Outcome::kWon) {
    row.Text("caveat", outcome == Outcome::kUnopposed
                           ? "nothing to compare with"
                           : FirstPlaceText(outcome));
  }
  if (next != nullptr) {
    row.Text("ratio", absl::StrCat(next->device, ": ",
                                   RatioText(*next->against_fastest)))
        .Text("ratio_interval", RatioIntervalText(*next->against_fastest));
  }
}

View OverviewRow(const Report& report, size_t case_index) {
  const ReportedCase& reported = report.cases[case_index];
  View row;
  row.Text("number", absl::StrCat(case_index + 1))
      .Text("label", reported.spec.label());
  const bool fleet = report.devices.size() > 1;
  if (fleet && reported.ranking.empty()) {
    return row.Text("caveat", "no result to rank");
  }
  const Result& shown =
      report
          .results[fleet ? reported.ranking[0] : report.IndexOf(0, case_index)];
  if (const auto& measured = shown.measurement) {
    row.Text("median", FormatTime(Seconds(measured->time.value)))
        .Text("half_width", HalfWidthText(measured->time))
        .Text("rate", RatesText(*measured));
  }
  if (fleet) {
    AddContest(report, reported, row);
  } else if (shown.status != v1::CASE_OK) {
    row.Text("status", StatusName(shown.status));
  } else if (const auto& comparison = shown.against_group) {
    const v1::Case& baseline =
        report.CaseOf(report.results[comparison->baseline]);
    row.Text("ratio", RatioText(*comparison))
        .Text("ratio_interval",
              absl::StrCat(
                  RatioIntervalText(*comparison), ", against ",
                  DifferenceText(baseline.label(), reported.spec.label())));
  }
  return row;
}

std::string Joined(std::vector<std::string> parts) {
  std::erase(parts, "");
  return absl::StrJoin(parts, " · ");
}

View DeviceRow(const ReportedDevice& device) {
  View row;
  row.Text("device", device.name)
      .Text("where",
            Joined({device.address, absl::StrJoin(device.tags, ", ")}));
  if (!device.facts) return row.Text("board_note", "the job did not start");
  const v1::DeviceFacts& facts = *device.facts;
  std::string cpus;
  if (facts.has_cpus_online()) cpus = Count(facts.cpus_online(), "CPU");
  if (facts.has_cpus_usable() && facts.cpus_usable() != facts.cpus_online()) {
    cpus = Joined({cpus, absl::StrCat(facts.cpus_usable(), " usable")});
  }
  if (facts.has_memory_bytes()) {
    row.Text("memory", FormatBytes(facts.memory_bytes()));
  }
  return row.Text("board", facts.board())
      .Text("board_note", facts.hostname())
      .Text("cpu", facts.cpu())
      .Text("cpu_note", Joined({facts.architecture(), cpus}))
      .Text("os", facts.os())
      .Text("kernel", facts.kernel())
      .Text("facts", Joined(FactTexts(facts)))
      .Text("agent", device.agent_version);
}

void AddEnergy(const Report& report, View& page) {
  std::vector<View> rows;
  for (const EnergyRow& row : EnergyRows(report)) {
    rows.emplace_back()
        .Text("label", row.label)
        .Text("device", row.device)
        .Text("measured_at", row.measured_at)
        .Text("power", row.power)
        .Text("joules", row.joules)
        .Text("above_idle", row.above_idle)
        .Text("work_per_watt", row.work_per_watt)
        .Text("standing", row.standing);
  }
  const std::vector<std::string> missing = EnergyMissingLines(report);
  page.Flag("any_energy", !rows.empty() || !missing.empty());
  page.List("energy", std::move(rows))
      .TextList("no_energy", missing)
      .TextList("sustained", SustainedLines(report));
}

// Each different way in which the cases were told to stop.
std::vector<std::string> SettingsTexts(const Report& report) {
  constexpr size_t kMostListed = 4;
  std::map<std::string, std::vector<std::string>> labels;
  for (const ReportedCase& reported : report.cases) {
    const v1::Settings& settings = reported.spec.settings();
    labels[absl::StrCat("Precision ±", PercentText(settings.precision()),
                        ", budget ", FormatWait(Seconds(settings.budget_s())),
                        ", ", settings.min_rounds(), " to ",
                        settings.max_rounds(), " rounds")]
        .push_back(reported.spec.label());
  }
  std::vector<std::string> texts;
  texts.reserve(labels.size());
  for (const auto& [settings, cases] : labels) {
    texts.push_back(absl::StrCat(
        settings, ": ",
        labels.size() == 1 ? "every case" : ListText(cases, kMostListed), "."));
  }
  return texts;
}

}  // namespace

View PageView(const Report& report) {
  std::vector<View> overview;
  const std::vector<const Bound*> bounds = SteadyBounds(report);
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const std::vector<size_t> order = RankedThenRest(report, i);
    if (order.empty()) continue;
    overview.push_back(OverviewRow(report, i));
    if (const Bound* bound = bounds[order.front()]) {
      const BoundSummary summary = SummaryOf(*bound);
      overview.back()
          .Text("bound", summary.cause)
          .Text("bound_figure", summary.figure);
    }
  }
  std::vector<View> devices;
  devices.reserve(report.devices.size());
  for (const auto& device : report.devices) {
    devices.push_back(DeviceRow(device));
  }
  const std::string duration =
      report.finished_unix_s
          ? "took " + FormatWait(Seconds(*report.finished_unix_s) -
                                 Seconds(report.started_unix_s))
          : "did not finish";

  View page;
  page.Text("run_id", report.run_id)
      .Text("scope", ScopeText(report))
      .Text("when", Joined({DateText(report.started_unix_s), duration}))
      .Text("winners", WinnersText(report))
      .Text("counts", StatusCountsText(report))
      .Text("suite_name", report.suite_name)
      .Text("suite_text", report.suite_text)
      .Text("version", report.coordinator_version)
      .Flag("fleet", report.devices.size() > 1)
      .Flag("any_rate", AnyHas(overview, "rate"))
      .Flag("any_bound", AnyHas(overview, "bound"))
      .Flag("any_ratio", AnyHas(overview, "ratio"));
  page.List("overview", std::move(overview))
      .List("devices", std::move(devices))
      .TextList("missing", MissingBackendLines(report))
      .TextList("settings", SettingsTexts(report));
  AddEnergy(report, page);
  AddNotices(report, page);
  AddFindings(report, page);
  return page;
}

}  // namespace boardbench

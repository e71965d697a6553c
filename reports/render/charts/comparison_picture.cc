#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/compare/tasks.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/charts/lead_picture.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/language/lineup.h"
#include "reports/wording/wording.h"

namespace boardbench::charts {
namespace {

using absl::StrCat;

// By what sets it apart from the others.
std::string NameAmong(const model::Report& report,
                      const std::vector<size_t>& results, size_t index) {
  const model::Result& own = report.results[index];
  bool devices = false;
  bool cases = false;
  for (const size_t other : results) {
    devices |= report.results[other].device != own.device;
    cases |= report.results[other].case_index != own.case_index;
  }
  if (!cases) return own.device;
  const std::string& label = report.CaseOf(own).label();
  return devices ? StrCat(own.device, ", ", label) : label;
}

// Of many, the first few and the last, each device only at its best, and in a
// large fleet each model of board.
std::string Thin(const model::Report& report, std::vector<size_t>& results) {
  const size_t all = results.size();
  if (all <= kMostLeadRows) return "";
  std::set<std::string> models;
  for (const model::ReportedDevice& device : report.devices)
    models.insert(compare::BoardModelOf(device));
  const bool by_model =
      report.devices.size() > kMostLeadRows && models.size() > 1;
  std::set<std::string> seen;
  std::erase_if(results, [&](size_t index) {
    const model::ReportedDevice& device =
        report.devices[report.DeviceOf(index)];
    return report.devices.size() > 1 &&
           !seen.insert(by_model ? compare::BoardModelOf(device) : device.name)
                .second;
  });
  if (results.size() > kMostLeadRows)
    results.erase(results.begin() + kMostLeadRows - 1, results.end() - 1);
  return StrCat(" These are ", results.size(), " of ", all, " results.");
}

LeadPicture StreamBars(const model::Report& report,
                       std::vector<size_t> results) {
  LeadPicture picture{
      StrCat("Streams of ", report.CaseAt(results.front()).name(),
             " that keep up"),
      "Longer is better." + Thin(report, results)};
  const auto most = [&](size_t index) {
    return *report.MeasurementAt(index).load.max_streams;
  };
  for (const size_t index : results) {
    picture.strips.rows.push_back(
        {NameAmong(report, results, index),
         BarStrip({static_cast<double>(most(index))},
                  std::max<size_t>(most(results.front()), 1)),
         StrCat(most(index))});
  }
  return picture;
}

LeadPicture TimeBars(const model::Report& report, const std::string& subject,
                     std::vector<size_t> results) {
  std::erase_if(results, [&](size_t index) {
    return report.results[index].status != v1::CASE_OK;
  });
  LeadPicture picture{
      "Time of one operation" + subject,
      "Shorter is faster. Whiskers: 95% intervals." + Thin(report, results)};
  double full = 0;
  for (const size_t index : results)
    full = std::max(full, 1.1 * report.MeasurementAt(index).time.value);
  for (const size_t index : results) {
    const model::Measurement& measured = report.MeasurementAt(index);
    const bool ranked = compare::IsRanked(report, index);
    picture.strips.rows.push_back(
        {NameAmong(report, results, index),
         GroupShape(ranked ? "yes" : "no", BarStrip(measured.time, full)),
         StrCat(FormatTime(Seconds(measured.time.value)),
                ranked ? "" : ", " + wording::WhyUnrankedText(measured))});
  }
  return picture;
}

// The first model, and as many of the others as there is room for.
LeadPicture TokenBars(const model::Report& report) {
  std::vector<language::Lineup> lineups = language::LineupsOf(report);
  std::erase_if(lineups,
                [](const auto& lineup) { return lineup.front.empty(); });
  if (lineups.empty()) return {};
  LeadPicture picture{.note =
                          "Longer is faster. Whiskers: 95% intervals. In "
                          "brackets: the time to the first token."};
  if (!Thin(report, lineups.front().front).empty())
    picture.note += " Only the best are shown.";
  size_t rows = 0;
  double full = 0;
  std::erase_if(lineups, [&](const language::Lineup& lineup) {
    rows += lineup.front.size();
    return rows > kMostLeadRows;
  });
  for (const language::Lineup& lineup : lineups) {
    for (const size_t index : lineup.front)
      full = std::max(full, 1.1 / report.MeasurementAt(index).time.value);
  }
  const bool lone = lineups.size() == 1;
  picture.title =
      lone ? StrCat("Tokens a second of ", lineups[0].name, " (",
                    measure::WorkText(report.CaseAt(lineups[0].front[0])), ")")
           : "Tokens a second";
  for (const language::Lineup& lineup : lineups) {
    for (const size_t index : lineup.front) {
      const model::Measurement& measured = report.MeasurementAt(index);
      const model::LanguageFigures& figures = *measured.language;
      const bool ranked = compare::IsRanked(report, index);
      const std::string name = language::NameIn(report, lineup, index);
      picture.strips.rows.push_back(
          {lone || name == lineup.name ? name : StrCat(lineup.name, ": ", name),
           GroupShape(ranked ? "yes" : "no",
                      BarStrip(figures.decode_per_s, full)),
           StrCat(wording::ShortNumber(figures.decode_per_s.value),
                  !ranked ? ", " + wording::WhyUnrankedText(measured)
                  : figures.ttft_s
                      ? StrCat(" (", FormatTime(Seconds(figures.ttft_s->value)),
                               ")")
                      : "")});
    }
  }
  return picture;
}

// Unrelated cases get a row each, and no mean.
LeadPicture RaceRows(const model::Report& report, std::vector<size_t> cases) {
  LeadPicture picture{"Who is fastest in each case",
                      "A mark is a device's speed, from none at the left to "
                      "the fastest's at the right."};
  // They have one line each.
  constexpr size_t kMostRows = 10;
  if (cases.size() > kMostRows) {
    absl::StrAppend(&picture.note, " These are ", kMostRows, " of ",
                    cases.size(), " cases.");
    for (size_t i = 0; i < kMostRows; ++i)
      cases[i] = cases[i * (cases.size() - 1) / (kMostRows - 1)];
    cases.resize(kMostRows);
  }
  const bool coloured = report.devices.size() <= kSeriesStyles;
  for (const size_t i : cases) {
    const model::ReportedCase& reported = report.cases[i];
    const size_t first = reported.ranking.front();
    StripRow& row = picture.strips.rows.emplace_back(
        StripRow{reported.spec.label(), PathShape("grid", "M20 10H980")});
    for (const size_t index : reported.ranking) {
      const size_t device = report.DeviceOf(index);
      const std::string style = coloured ? SeriesClass(device) : "plain";
      if (coloured) picture.strips.legend[style] = report.devices[device].name;
      row.shapes += MarkStrip(style,
                              report.MeasurementAt(first).time.value /
                                  report.MeasurementAt(index).time.value,
                              coloured ? device : 0,
                              coloured ? report.devices.size() : 1);
    }
    const model::Outcome outcome = compare::OutcomeOf(report, reported);
    row.text = outcome == model::Outcome::kWon    ? report.results[first].device
               : outcome == model::Outcome::kTied ? "a tie"
                                                  : "too few rounds";
  }
  return picture;
}

// The group whose times are furthest apart; or all, if there is none.
std::vector<size_t> WidestGroup(const model::Report& report) {
  std::string widest;
  double gap = -1;
  for (const model::Result& result : report.results) {
    if (!result.against_group) continue;
    const double own = std::abs(std::log(result.against_group->ratio.value));
    if (own <= gap) continue;
    gap = own;
    widest = report.CaseOf(result).group();
  }
  std::vector<size_t> results;
  for (size_t i = 0; i < report.results.size(); ++i) {
    if (widest.empty() || report.CaseAt(i).group() == widest)
      results.push_back(i);
  }
  return results;
}

}  // namespace

LeadPicture ComparisonPicture(const model::Report& report) {
  if (LeadPicture tokens = TokenBars(report);
      !tokens.strips.rows.empty() || measure::IsAboutLanguage(report))
    return tokens;
  if (auto results = wording::ByMostStreams(report); !results.empty())
    return StreamBars(report, std::move(results));
  for (const model::ReportedTask& task : report.tasks) {
    if (!measure::IsTensorModel(report.cases[task.cases.front()].spec) ||
        task.rankings.empty() ||
        !compare::SpansCases(report, task.rankings.front()))
      continue;
    std::vector<size_t> results = {task.rankings.front().fastest};
    for (const model::JudgedPair& pair : task.rankings.front().rest)
      results.push_back(pair.result);
    return TimeBars(report, " of " + task.name, std::move(results));
  }
  std::vector<size_t> raced;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (report.cases[i].ranking.size() > 1) raced.push_back(i);
  }
  if (raced.size() > 1) return RaceRows(report, std::move(raced));
  if (raced.empty() && report.cases.size() != 1)
    return TimeBars(report, "", WidestGroup(report));
  const size_t only = raced.empty() ? 0 : raced.front();
  return TimeBars(report, " of " + report.cases[only].spec.label(),
                  compare::RankedThenRest(report, only));
}

}  // namespace boardbench::charts

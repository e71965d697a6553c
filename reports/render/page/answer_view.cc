#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/variant_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

using absl::StrCat;

HtmlCell SpeedCell(const Score& score, const DeviceScore& own) {
  if (own.device == score.reference)
    return {.text = "1", .notes = {"reference"}, .style = "main"};
  return {.text = ShortNumber(own.speed.value) +
                  (own.verdict == Verdict::kTie ? ", a tie" : ""),
          .notes = {own.speed.interval ? FactorIntervalText(own.speed)
                                       : "no interval"},
          .style = "main"};
}

void AddScore(const Report& report, const Score& score, View& page) {
  const Strips bars = ScoreStrips(report, score);
  HtmlTable table("score", {{"Device"},
                            NumberHeading("Place"),
                            {.style = "strip"},
                            NumberHeading("Speed")});
  for (size_t i = 0; i < score.ranked.size(); ++i) {
    const DeviceScore& own = score.ranked[i];
    table.Add({DeviceCell(report, own.device),
               {own.place ? StrCat(*own.place) : ""},
               StripCell(bars.rows[i]),
               SpeedCell(score, own)});
  }
  std::vector<std::string> cases;
  cases.reserve(score.cases.size());
  for (const size_t i : score.cases)
    cases.push_back(report.cases[i].spec.label());
  std::vector<std::string> unranked;
  unranked.reserve(score.unranked.size());
  for (const UnscoredDevice& own : score.unranked)
    unranked.push_back(
        StrCat(report.devices[own.device].name, " ", UnscoredText(own), "."));
  page.Markup("score", table.Html())
      .Text("score_reference", report.devices[score.reference].name)
      .Text("score_scope", ScoreScopeText(report, score))
      .Text("score_count", Count(score.cases.size(), "case"))
      .Text("unranked_count",
            unranked.empty() ? "" : Count(unranked.size(), "device"))
      .TextList("score_cases", cases)
      .TextList("unranked", unranked);
}

std::string RunsText(const Report& report) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const ReportedRun& run : report.runs) {
    names.push_back(run.plan.label().empty() ? run.plan.run_id()
                                             : StrCat(run.plan.run_id(), " (",
                                                      run.plan.label(), ")"));
  }
  if (names.size() > 1) return "Runs " + ListText(names, kMostNamed);
  return Joined({"Suite " + report.plan().suite_name(),
                 "run " + ListText(names, 1),
                 DateText(report.plan().started_unix_s()),
                 DurationText(report.runs.front())});
}

}  // namespace

void AddAnswer(const Report& report, View& page) {
  std::vector<std::string> sentences =
      report.devices.size() > 1 ? AnswerSentences(report) : LoneAnswer(report);
  for (std::string& sentence : sentences) sentence = Unbroken(sentence);
  page.Text("run_id", report.plan().run_id())
      .Text("scope", ScopeText(report))
      .Text("runs_text", RunsText(report))
      .Flag("fleet", report.devices.size() > 1)
      .Text("lead", sentences.front())
      .TextList("answer", {sentences.begin() + 1, sentences.end()});
  if (report.fleet.score) AddScore(report, *report.fleet.score, page);
}

}  // namespace boardbench

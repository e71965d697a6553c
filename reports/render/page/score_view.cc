#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

using absl::StrCat;

HtmlCell SpeedCell(const model::Score& score, const model::DeviceScore& own) {
  if (own.device == score.reference)
    return {.text = "1", .notes = {"reference"}, .style = "main"};
  return {.text = wording::ShortNumber(own.speed.value) +
                  (own.verdict == model::Verdict::kTie ? ", a tie" : ""),
          .notes = {own.speed.interval ? wording::FactorIntervalText(own.speed)
                                       : "no interval"},
          .style = "main"};
}

}  // namespace

void AddScore(const model::Report& report, View& page) {
  if (!report.fleet.score) return;
  const model::Score& score = *report.fleet.score;
  const charts::Strips bars = charts::ScoreStrips(report, score);
  HtmlTable table("score", {{"Device"},
                            NumberHeading("Place"),
                            {.style = "strip"},
                            NumberHeading("Speed")});
  for (size_t i = 0; i < score.ranked.size(); ++i) {
    const model::DeviceScore& own = score.ranked[i];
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
  for (const model::UnscoredDevice& own : score.unranked)
    unranked.push_back(StrCat(report.devices[own.device].name, " ",
                              wording::UnscoredText(own), "."));
  page.Markup("score", table.Html())
      .Text("score_reference", report.devices[score.reference].name)
      .Text("score_scope", wording::ScoreScopeText(report, score))
      .Text("score_count", Count(score.cases.size(), "case"))
      .Text("unranked_count",
            unranked.empty() ? "" : Count(unranked.size(), "device"))
      .TextList("score_cases", cases)
      .TextList("unranked", unranked);
}

}  // namespace boardbench::page

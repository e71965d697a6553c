#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/sentences.h"

namespace boardbench::page {
namespace {

constexpr size_t kMostOnTop = 3;
constexpr size_t kMostUnfolded = 4;
constexpr size_t kMostOthers = 40;
constexpr size_t kMostSweeps = 24;
constexpr size_t kSweepsUnfolded = 6;

View FindingView(const model::Report& report, const model::Finding& finding) {
  const wording::FindingText text = wording::TextOf(report, finding);
  View view;
  view.Text("subject", text.subject).Text("body", Unbroken(text.body));
  const auto* bound = std::get_if<model::Bound>(&finding.figures);
  if (finding.headline && bound != nullptr && bound->parts.size() > 1) {
    const charts::Strips parts = charts::PartsStrips(report, *bound);
    view.Markup("parts", charts::InlineStrip(parts.rows.front().shapes) +
                             KeysHtml(parts));
  }
  return view;
}

}  // namespace

void AddFindings(const model::Report& report, View& page) {
  std::set<const model::Finding*> captioned;
  std::vector<View> figures;
  for (const charts::SweepChart& sweep :
       charts::SweepCharts(report, kMostSweeps)) {
    captioned.insert(sweep.findings.begin(), sweep.findings.end());
    figures.push_back(FigureView(sweep.chart));
  }
  AddFigures("sweeps", std::move(figures), kSweepsUnfolded, page);

  std::vector<View> on_top;
  std::vector<View> headlines;
  std::vector<View> others;
  size_t rest = 0;
  for (const model::Finding& finding : report.findings) {
    if (finding.headline) {
      (on_top.size() < kMostOnTop ? on_top : headlines)
          .push_back(FindingView(report, finding));
    } else if (!finding.repeats && !captioned.contains(&finding) &&
               ++rest <= kMostOthers) {
      others.push_back(FindingView(report, finding));
    }
  }
  page.Text("others_title",
            others.size() == rest
                ? Count(rest, "more finding")
                : absl::StrCat("The next ", others.size(), " of ",
                               measure::GroupedNumber(rest),
                               " more findings; results.json has them all"));
  page.Flag("others_brief", others.size() <= kMostUnfolded)
      .Flag("more_findings", !headlines.empty() || !others.empty());
  page.List("top_findings", std::move(on_top))
      .List("headlines", std::move(headlines))
      .List("others", std::move(others));
}

}  // namespace boardbench::page

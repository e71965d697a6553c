#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/change_text.h"

namespace boardbench::page {
namespace {

constexpr size_t kMostHistories = 60;
constexpr size_t kHistoriesUnfolded = 6;

// The most recent change first, and of those the largest.
auto Weight(const model::CaseHistory& history) {
  if (history.change_points.empty()) return std::tuple(true, size_t{0}, 0.0);
  const model::ChangePoint& last = history.change_points.back();
  return std::tuple(false, history.points.size() - last.point,
                    -std::abs(std::log(last.ratio)));
}

}  // namespace

void AddHistory(const model::Report& report, View& page) {
  std::vector<const model::CaseHistory*> histories;
  size_t changed = 0;
  for (const model::CaseHistory& history : report.histories) {
    if (!history.levels.empty()) histories.push_back(&history);
    changed += history.change_points.empty() ? 0 : 1;
  }
  if (histories.empty()) return;
  std::stable_sort(
      histories.begin(), histories.end(),
      [](const model::CaseHistory* a, const model::CaseHistory* b) {
        return Weight(*a) < Weight(*b);
      });
  std::vector<View> figures;
  for (const model::CaseHistory* history : histories) {
    if (figures.size() < kMostHistories)
      figures.push_back(FigureView(charts::HistoryChart(*history)));
  }
  page.Text("history_summary",
            absl::StrCat("Of ", Count(histories.size(), "result"),
                         " with earlier runs, ",
                         changed == 0 ? "none" : absl::StrCat(changed),
                         changed > 1 ? " have" : " has", " a change point."))
      .Flag("history_cut", figures.size() < histories.size());
  const model::CaseHistory& first = *histories.front();
  if (changed > 0 &&
      first.change_points.back().point + 1 == first.points.size()) {
    page.Text("fresh_change",
              absl::StrCat(
                  first.label, " on ", first.key.device, ": ",
                  wording::ChangePointText(first, first.change_points.back())));
  }
  AddFigures("history", std::move(figures),
             std::clamp(changed, kHistoriesUnfolded / 2, kHistoriesUnfolded),
             page);
}

}  // namespace boardbench::page

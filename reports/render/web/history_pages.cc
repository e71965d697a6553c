// All cases over time, and one case with its charts.
#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/gate/history.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/web/addresses.h"
#include "reports/render/web/pages.h"
#include "reports/wording/change_text.h"
#include "reports/wording/trend/history.h"

namespace boardbench::embedded {
extern const std::string_view kSiteCase;
extern const std::string_view kSiteChanges;
extern const std::string_view kSiteHistory;
}  // namespace boardbench::embedded

namespace boardbench::web {
namespace {

const std::string& RunAt(const model::CaseHistory& history, size_t point) {
  return history.points[point].observation.occasion->run_id;
}

// Against the last run before it that has a time.
std::string ComparisonAt(const model::CaseHistory& history,
                         const model::ChangePoint& change) {
  size_t before = change.point - 1;
  while (before > 0 && !history.points[before].observation.time) --before;
  return CompareAddress(RunAt(history, before), RunAt(history, change.point));
}

std::vector<page::View> MoveViews(const model::CaseHistory& history) {
  const std::vector<std::string> texts = wording::ChangePointTexts(history);
  const model::CaseHistory first_token = gate::FirstTokenHistory(history);
  std::vector<page::View> moves;
  for (const model::CaseHistory* figure : {&history, &first_token}) {
    for (const model::ChangePoint& change : figure->change_points) {
      const std::string& text = texts[moves.size()];
      moves.emplace_back()
          .Text("move", text)
          .Text("run", RunAddress(RunAt(*figure, change.point)))
          .Text("comparison", ComparisonAt(*figure, change));
    }
  }
  return moves;
}

page::View HistoryView(const model::CaseHistory& history) {
  std::vector<page::View> moves = MoveViews(history);
  page::View view;
  if (history.levels.empty()) {
    view.Text("note", absl::StrCat("No result is ok in ",
                                   Count(history.points.size(), "run"), "."));
  } else {
    const charts::Chart chart = charts::HistoryChart(history);
    view.Markup("svg", charts::InlineSvg(chart))
        .Text("note", moves.empty() ? chart.note : "");
  }
  view.Text("device", history.key.device)
      .Text("address", CaseAddress(history.key.case_id, history.key.device))
      .List("moves", std::move(moves));
  return view;
}

// The newest first.
std::string PointsHtml(const model::CaseHistory& history) {
  wording::WordTable table = trend::PointsTable(history);
  std::ranges::reverse(table.rows);
  return page::WordsHtml(table, [](size_t, std::vector<page::HtmlCell>& cells) {
    cells[0].address = RunAddress(cells[0].text);
  });
}

}  // namespace

Page HistoryPage(const std::vector<model::CaseHistory>& histories,
                 const std::string& words, const Neighbours& neighbours) {
  enum Column { kCase, kDevice, kTrend = 4, kChange };
  const auto link = [&](size_t row, std::vector<page::HtmlCell>& cells) {
    const model::CaseHistory& history = histories[row];
    cells[kCase].address = CaseAddress(history.key.case_id);
    cells[kDevice].address =
        CaseAddress(history.key.case_id, history.key.device);
    cells[kTrend].style = "spark";
    if (!history.change_points.empty())
      cells[kChange].hint =
          wording::ChangePointText(history, history.change_points.back());
  };
  page::View view;
  view.Text("words", words)
      .Flag("narrowed", !words.empty() || !neighbours.previous.empty())
      .Markup("cases", page::WordsHtml(trend::OverviewTable(histories), link))
      .Markup("neighbours", NeighboursHtml(neighbours, "First"));
  return {.section = Section::kHistory,
          .title = page::Joined({words, "History"}),
          .main = page::FillTemplate(embedded::kSiteHistory, view)};
}

Page CasePage(const std::vector<model::CaseHistory>& histories,
              const Neighbours& neighbours, const std::string& longer,
              bool narrowed) {
  const model::CaseHistory& first = histories.front();
  const bool lone = histories.size() == 1;
  const std::string title =
      lone ? absl::StrCat(first.label, " on ", first.key.device) : first.label;
  std::vector<page::View> devices;
  devices.reserve(histories.size());
  for (const model::CaseHistory& history : histories)
    devices.push_back(HistoryView(history));
  page::View view;
  view.Text("title", title)
      .List("devices", std::move(devices))
      .Markup("changes", std::string(embedded::kSiteChanges))
      .Markup("neighbours",
              NeighboursHtml(neighbours, "First", "More devices"));
  if (lone) {
    view.Flag("lone", true)
        .Text("all", narrowed ? CaseAddress(first.key.case_id) : "")
        .Text("longer", longer)
        .Markup("points", PointsHtml(first));
  }
  return {.section = Section::kHistory,
          .title = title,
          .main = page::FillTemplate(embedded::kSiteCase, view)};
}

}  // namespace boardbench::web

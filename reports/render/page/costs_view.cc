#include <string>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/charts/charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/result_tables.h"
#include "reports/render/page/sections.h"
#include "reports/wording/board_text.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

// Past this, energy is left to the charts and each case's own table.
constexpr size_t kMostEnergyRows = 40;
constexpr size_t kEnergyRowsUnfolded = 8;
constexpr size_t kMostCharts = 60;
constexpr size_t kChartsUnfolded = 3;

std::string ValueTable(const model::Report& report, const model::Score& score) {
  const charts::Strips bars = charts::ValueStrips(report, score);
  HtmlTable table("sortable stacks", {{"Device"},
                                      NumberHeading("Price"),
                                      NumberHeading("Speed"),
                                      {.style = "strip"},
                                      NumberHeading("Work for the money")});
  auto bar = bars.rows.begin();
  for (const model::DeviceScore& own : compare::ByValue(score)) {
    const double price = *report.devices[own.device].price;
    table.Add({DeviceCell(report, own.device),
               {.text = measure::GroupedNumber(price), .key = price},
               {.text = wording::ShortNumber(own.speed.value),
                .key = own.speed.value},
               StripCell(*bar++),
               {.text = wording::ShortNumber(own.value->value),
                .notes = {wording::FactorIntervalText(*own.value)},
                .style = "main",
                .key = own.value->value}});
  }
  return table.Html();
}

}  // namespace

void AddCosts(const model::Report& report, View& page) {
  std::vector<size_t> results;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      if (report.results[index].status == v1::CASE_OK &&
          report.MeasurementAt(index).board.energy)
        results.push_back(index);
    }
  }
  if (results.size() <= kMostEnergyRows)
    page.Markup("energy_table",
                CostTable(report, results, RowNames::kDeviceAndCase));
  const std::vector<std::string> missing = wording::EnergyMissingLines(report);
  page.Flag("any_energy", !results.empty() || !missing.empty())
      .Flag("energy_measured", !results.empty())
      .Flag("energy_brief", results.size() <= kEnergyRowsUnfolded)
      .TextList("no_energy", missing)
      .TextList("sustained", wording::SustainedLines(report));
  AddFigures("energy", FigureViews(charts::EnergyCharts(report, kMostCharts)),
             kChartsUnfolded, page);
  if (report.fleet.score)
    page.Markup("value", ValueTable(report, *report.fleet.score));
}

}  // namespace boardbench::page

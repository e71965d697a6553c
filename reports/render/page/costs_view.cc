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

namespace boardbench {
namespace {

// Past this, energy is left to the charts and each case's own table.
constexpr size_t kMostEnergyRows = 40;
constexpr size_t kEnergyRowsUnfolded = 8;
constexpr size_t kMostCharts = 60;
constexpr size_t kChartsUnfolded = 3;

std::string ValueTable(const Report& report, const Score& score) {
  const Strips bars = ValueStrips(report, score);
  HtmlTable table("sortable stacks", {{"Device"},
                                      NumberHeading("Price"),
                                      NumberHeading("Speed"),
                                      {.style = "strip"},
                                      NumberHeading("Work for the money")});
  auto bar = bars.rows.begin();
  for (const DeviceScore& own : ByValue(score)) {
    const double price = *report.devices[own.device].price;
    table.Add({DeviceCell(report, own.device),
               {.text = GroupedNumber(price), .key = price},
               {.text = ShortNumber(own.speed.value), .key = own.speed.value},
               StripCell(*bar++),
               {.text = ShortNumber(own.value->value),
                .notes = {FactorIntervalText(*own.value)},
                .style = "main",
                .key = own.value->value}});
  }
  return table.Html();
}

}  // namespace

void AddCosts(const Report& report, View& page) {
  std::vector<size_t> results;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    for (const size_t index : RankedThenRest(report, i)) {
      if (report.results[index].status == v1::CASE_OK &&
          report.MeasurementAt(index).board.energy)
        results.push_back(index);
    }
  }
  if (results.size() <= kMostEnergyRows)
    page.Markup("energy_table",
                CostTable(report, results, RowNames::kDeviceAndCase));
  const std::vector<std::string> missing = EnergyMissingLines(report);
  page.Flag("any_energy", !results.empty() || !missing.empty())
      .Flag("energy_measured", !results.empty())
      .Flag("energy_brief", results.size() <= kEnergyRowsUnfolded)
      .TextList("no_energy", missing)
      .TextList("sustained", SustainedLines(report));
  AddFigures("energy", FigureViews(EnergyCharts(report, kMostCharts)),
             kChartsUnfolded, page);
  if (report.fleet.score)
    page.Markup("value", ValueTable(report, *report.fleet.score));
}

}  // namespace boardbench

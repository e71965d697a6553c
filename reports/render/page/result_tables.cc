#include "reports/render/page/result_tables.h"

#include <utility>
#include <vector>

#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/page/cells.h"
#include "reports/wording/board_text.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

HtmlCell NameHeading(RowNames names) {
  return {names == RowNames::kDevice ? "Device" : "Result"};
}

HtmlCell NameCell(const model::Report& report, size_t index, RowNames names) {
  return names == RowNames::kDevice ? DeviceCell(report, report.DeviceOf(index))
                                    : ResultCell(report, index);
}

HtmlCell PercentileCell(const model::Measurement& measured, int percent) {
  return DurationCell(measure::PercentileOf(measured, percent));
}

HtmlCell ThroughputCell(const model::Measurement& measured) {
  const auto per_s = measure::Throughput(measured);
  if (!per_s) return {wording::RatesText(measured)};
  return {.text = wording::ShortNumber(*per_s) + "/s", .key = per_s};
}

HtmlCell CaveatsCell(const model::Measurement& measured) {
  HtmlCell cell{.style = "caveat"};
  if (!measured.verified) cell.notes.emplace_back("unverified");
  for (const auto& [kind, clause] : measured.caveats)
    cell.notes.push_back(clause);
  return cell;
}

HtmlCell PerPriceCell(const model::Report& report, size_t index) {
  const auto figures = compare::WorkPerPrice(report, index);
  for (const auto& [name, unit] :
       {std::pair("gflops_per_price", "GFLOP/s"),
        {"gb_per_s_per_price", "GB/s"},
        {"decode_tokens_per_s_per_price", "tokens/s"},
        {"operations_per_s_per_price", "operations/s"}}) {
    if (const auto found = figures.find(name); found != figures.end())
      return {wording::ShortNumber(found->second) + " " + unit};
  }
  return {};
}

}  // namespace

std::string InferenceTable(const model::Report& report,
                           std::span<const size_t> results, RowNames names) {
  HtmlTable table(names == RowNames::kDevice ? "stacks" : "sortable stacks",
                  {NameHeading(names),
                   {"Precision"},
                   NumberHeading("Load"),
                   NumberHeading("First inference"),
                   NumberHeading("p50"),
                   NumberHeading("p90"),
                   NumberHeading("p99"),
                   NumberHeading("Throughput"),
                   NumberHeading("Peak memory"),
                   NumberHeading("Accuracy"),
                   {"Caveats"}});
  for (const size_t index : results) {
    if (report.results[index].status != v1::CASE_OK ||
        !measure::IsTensorModel(report.CaseAt(index)))
      continue;
    const model::Measurement& measured = report.MeasurementAt(index);

    table.Add({NameCell(report, index, names),
               {measure::PrecisionOf(report.CaseAt(index))},
               DurationCell(measure::LoadTime(measured)),
               DurationCell(measure::FirstTime(measured)),
               PercentileCell(measured, 50),
               PercentileCell(measured, 90),
               PercentileCell(measured, 99),
               ThroughputCell(measured),
               MemoryCell(measured),
               {.text = wording::AccuracyText(measured.scores),
                .key = measured.scores.empty()
                           ? std::nullopt
                           : std::optional(measured.scores.front().value)},
               CaveatsCell(measured)});
  }
  return table.Html();
}

std::string CostTable(const model::Report& report,
                      std::span<const size_t> results, RowNames names) {
  HtmlTable table("stacks", {NameHeading(names),
                             NumberHeading("Power"),
                             NumberHeading("Energy of one operation"),
                             NumberHeading("Above idle"),
                             NumberHeading("Work per watt"),
                             {"Against the least energy"},
                             NumberHeading("Per unit of price")});
  for (const size_t index : results) {
    const wording::EnergyRow energy =
        wording::EnergyRowOf(report, index).value_or(wording::EnergyRow{});
    const HtmlCell per_price =
        names == RowNames::kDevice ? PerPriceCell(report, index) : HtmlCell{};
    if (energy.power.empty() && per_price.empty()) continue;
    table.Add({NameCell(report, index, names),
               {.text = energy.power,
                .notes = {energy.measured_at},
                .style = "wraps"},
               {.text = energy.joules, .style = "main"},
               {energy.above_idle},
               {energy.work_per_watt},
               {energy.standing},
               per_price});
  }
  return table.Html();
}

}  // namespace boardbench::page

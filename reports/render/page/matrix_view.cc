#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/warnings.h"
#include "reports/render/charts/selection.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/sentences.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

using absl::StrCat;

// More devices than this are rows, so that they can be sorted by any case.
constexpr size_t kMostDeviceColumns = 8;

// Names a result's own warnings.
void MarkDoubts(const std::vector<const model::Warning*>& warnings,
                HtmlCell& cell) {
  if (warnings.empty()) return;
  cell.style += " doubt";
  cell.hint = absl::StrJoin(
      warnings, "; ", [](std::string* out, const model::Warning* warning) {
        *out += wording::TextOf(warning->kind).title;
      });
}

// The verdict, and for a difference how deep its shade is.
std::string Shade(const model::Comparison& comparison) {
  const double factor =
      std::max(comparison.ratio.value, 1 / comparison.ratio.value);
  return StrCat(wording::VerdictName(comparison.verdict), factor >= 4 ? " x4"
                                                          : factor >= 1.5
                                                              ? " x2"
                                                              : "");
}

class Matrix {
 public:
  Matrix(const model::Report& report, std::vector<size_t> cases)
      : report_(report),
        warnings_(analysis::WarningsByResult(report)),
        cases_(std::move(cases)),
        devices_(charts::DevicesByScore(report)) {
    std::stable_partition(devices_.begin(), devices_.end(), [&](size_t device) {
      return device == report.fleet.baseline;
    });
    for (const model::ReportedCase& reported : report.cases) {
      if (compare::OutcomeOf(report, reported) == model::Outcome::kWon)
        winners_.insert(reported.ranking.front());
    }
  }

  std::string CasesByDevices() const {
    std::vector<HtmlCell> headings = {{"Case"}};
    for (const size_t device : devices_) {
      headings.push_back(DeviceHeading(device));
      headings.back().link.clear();
    }
    HtmlTable table("matrix sortable", std::move(headings));
    for (const size_t i : cases_) {
      std::vector<HtmlCell> row = {CaseCell(report_, i)};
      for (const size_t device : devices_) {
        const size_t index = report_.IndexOf(device, i);
        row.push_back(Entry(index));
        // Times of different cases cannot be sorted among ratios.
        if (device != report_.fleet.baseline &&
            !report_.fleet.against_baseline[index])
          row.back().key.reset();
      }
      table.Add(std::move(row));
    }
    return table.Html();
  }

  std::string DevicesByCases() const {
    std::vector<HtmlCell> headings = {{"Device"}};
    for (const size_t i : cases_)
      headings.push_back({report_.cases[i].spec.label()});
    HtmlTable table("matrix sortable turned", std::move(headings));
    for (const size_t device : devices_) {
      std::vector<HtmlCell> row = {DeviceHeading(device)};
      for (const size_t i : cases_) {
        const size_t index = report_.IndexOf(device, i);
        row.push_back(Entry(index));
        row.back().key.reset();
        if (compare::IsRanked(report_, index))
          row.back().key = report_.MeasurementAt(index).time.value;
      }
      table.Add(std::move(row));
    }
    return table.Html();
  }

 private:
  HtmlCell DeviceHeading(size_t device) const {
    const model::ReportedDevice& own = report_.devices[device];
    HtmlCell cell = DeviceCell(report_, device);
    cell.hint = Joined(
        {own.facts ? own.facts->board() : "", absl::StrJoin(own.tags, ", ")});
    if (device == report_.fleet.baseline) cell.notes = {"baseline"};
    return cell;
  }

  HtmlCell Entry(size_t index) const {
    const model::Result& result = report_.results[index];
    if (result.status != v1::CASE_OK) {
      return {.text = result.not_run ? "not run"
                                     : wording::StatusText(result.status),
              .style = model::IsHarmless(result.status) ? "absent" : "bad"};
    }
    const stats::Estimate& time = result.measurement->time;
    HtmlCell cell{.text = wording::PaceText(*result.measurement),
                  .notes = {wording::HalfWidthText(time)},
                  .key = time.value};
    if (const auto& comparison = report_.fleet.against_baseline[index]) {
      cell = {.text = wording::RatioText(*comparison),
              .notes = {wording::RatioIntervalText(*comparison), cell.text},
              .style = Shade(*comparison),
              .key = comparison->ratio.value};
    } else if (!compare::IsRanked(report_, index)) {
      cell.notes.push_back(
          wording::WhyUnrankedText(report_.MeasurementAt(index)));
    }
    if (winners_.contains(index)) cell.style += " best";
    MarkDoubts(warnings_[index], cell);
    return cell;
  }

  const model::Report& report_;
  std::vector<std::vector<const model::Warning*>> warnings_;
  std::vector<size_t> cases_;
  std::vector<size_t> devices_;
  std::set<size_t> winners_;
};

HtmlCell BoundCell(const model::Bound* bound) {
  if (bound == nullptr) return {};
  const wording::BoundSummary summary = wording::SummaryOf(*bound);
  return {summary.cause, {summary.figure}};
}

std::string LoneTable(const model::Report& report,
                      const std::vector<size_t>& cases) {
  const std::vector<const model::Bound*> bounds = explain::SteadyBounds(report);
  const auto warnings = analysis::WarningsByResult(report);
  HtmlTable table("sortable stacks", {{"Case"},
                                      NumberHeading("Median"),
                                      NumberHeading("Rate"),
                                      {"Against its variant"},
                                      {"Bound by"},
                                      {"Status"}});
  for (const size_t i : cases) {
    const model::Result& result = report.results[i];
    if (result.status != v1::CASE_OK) {
      table.Add({CaseCell(report, i), {}, {}, {}, {}, StatusCell(result)});
      continue;
    }
    HtmlCell median = MedianCell(result.measurement->time);
    if (compare::HasOwnLoad(result) || compare::IsDisputed(result))
      median.notes.push_back(wording::WhyUnrankedText(*result.measurement));
    MarkDoubts(warnings[i], median);
    HtmlCell ratio;
    if (const auto& comparison = result.against_group) {
      ratio = RatioCell(*comparison);
      absl::StrAppend(
          &ratio.notes.front(), ", against ",
          wording::DifferenceText(report.CaseAt(comparison->baseline).label(),
                                  report.CaseOf(result).label()));
    }
    table.Add({CaseCell(report, i),
               median,
               {wording::RatesText(*result.measurement)},
               ratio,
               BoundCell(bounds[i])});
  }
  return table.Html();
}

}  // namespace

std::string AddMatrix(const model::Report& report, View& page) {
  std::vector<size_t> cases;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (!compare::RankedThenRest(report, i).empty()) cases.push_back(i);
  }
  if (cases.empty()) return "";
  page.Flag("matrix", true);
  if (!report.fleet.baseline) return LoneTable(report, cases);
  page.Text("baseline", report.devices[*report.fleet.baseline].name);
  const Matrix matrix(report, std::move(cases));
  return report.devices.size() > kMostDeviceColumns ? matrix.DevicesByCases()
                                                    : matrix.CasesByDevices();
}

}  // namespace boardbench::page

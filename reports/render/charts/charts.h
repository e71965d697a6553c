// The charts that the page shows, and that `--format svg` writes as files.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_CHARTS_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_CHARTS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "reports/model/history.h"
#include "reports/model/report.h"
#include "reports/render/charts/strips.h"
#include "reports/render/charts/svg.h"

namespace boardbench::charts {

// The strips of a case have a row for every one of the results given, as
// indexes into Report::results, even if it has nothing to draw.

// Medians, intervals and rounds on one logarithmic axis.
Strips IntervalStrips(const model::Report& report,
                      std::span<const size_t> results);

// The samples of each result, relative to its own median.
Strips DistributionStrips(const model::Report& report,
                          std::span<const size_t> results);

Strips ColdStartStrips(const model::Report& report,
                       std::span<const size_t> results);

// One row, of where a result's time goes.
Strips PartsStrips(const model::Report& report, const model::Bound& bound);

// A row for each ranked device, in the score's order.
Strips ScoreStrips(const model::Report& report, const model::Score& score);
// A row for each of ByValue().
Strips ValueStrips(const model::Report& report, const model::Score& score);

// Every ranked result of a case as a point, fastest first, by model of board.
Chart FleetChart(const model::Report& report, size_t case_index);

// Time against size, with the crossovers marked; or a language model's rate
// and time to the first token.
struct SweepChart {
  Chart chart;
  // Those that its captions tell. They point into the report.
  std::vector<const model::Finding*> findings;
};

// The weightiest first, and at most `most`. A chart that repeats a sweep on
// another device waits for the rest.
std::vector<SweepChart> SweepCharts(const model::Report& report, size_t most);

// One for each set of labelled inputs that two results or more classified.
std::vector<Chart> AccuracyCharts(const model::Report& report);

// One for each language model that ran in several files.
std::vector<Chart> QualityCharts(const model::Report& report);

// One for each task, group or case with two results or more whose power was
// measured at one scope; at most `most`.
std::vector<Chart> EnergyCharts(const model::Report& report, size_t most);

// A case on one device over its runs, of which one must have a time.
Chart HistoryChart(const model::CaseHistory& history);

// A device's cases against the limits that its probes reached.
// Absent unless peak_flops and bandwidth both ran there on one back end.
// `hints` gives each point its figures, which takes room.
std::optional<Chart> RooflineChart(const model::Report& report, size_t device,
                                   bool hints);

// Clocks, temperature and power during a result's rounds, if any was read.
std::optional<Chart> TimelineChart(const model::Report& report, size_t result);

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_CHARTS_H_

// Charts with a strip for each row. The page sets the strips in a table, where
// they stretch to their cells; a file has them stacked in one drawing.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_STRIPS_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_STRIPS_H_

#include <map>
#include <span>
#include <string>
#include <vector>

#include "reports/model/report.h"
#include "reports/render/charts/axis.h"
#include "reports/render/charts/svg.h"

namespace boardbench::charts {

// Each of these gives shapes that are 1000 wide and 20 high.

// The interval as a band, the median as a line, and a tick for each round.
std::string IntervalStrip(const Axis& axis, const stats::Estimate& time,
                          std::span<const double> round_medians);

// A histogram, whose end bins take what lies beyond the axis.
std::string HistogramStrip(const Axis& axis, std::span<const double> values);

// A bar from 0, with its interval. The strip's whole width is `full`.
std::string BarStrip(const stats::Estimate& value, double full);

// These take a share of the strip's width. A limit is a line across it. Marks
// keep to one of some lanes, so that equal ones all show.
std::string LimitStrip(double position);
std::string MarkStrip(const std::string& css_class, double position,
                      size_t lane, size_t lanes);

// Phases end to end.
std::string PhaseStrip(std::span<const model::Phase> phases, Seconds full);
std::string PartsStrip(const model::Bound& bound);

// The CSS classes that colour those.
std::string PhaseClass(const model::Phase& phase);
std::string CauseClass(model::Cause cause);

// A strip for a table's cell; empty if there are no shapes.
std::string InlineStrip(const std::string& shapes);

struct StripRow {
  std::string name;
  std::string shapes;
  // The figures that the strip shows.
  std::string text;
};

struct Strips {
  std::vector<StripRow> rows;
  // Evenly spaced, from the left end to the right.
  std::vector<std::string> axis_labels;
  // Names by CSS class.
  std::map<std::string, std::string> legend;
};

// Sets the chart's size and shapes.
Chart Draw(const Strips& strips, Chart chart);

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_STRIPS_H_

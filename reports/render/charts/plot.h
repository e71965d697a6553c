// Points and lines on two axes.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_PLOT_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_PLOT_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/stats/interval.h"
#include "reports/render/charts/axis.h"
#include "reports/render/charts/svg.h"

namespace boardbench::charts {

struct PlotPoint {
  // An interval is drawn as a thin line.
  stats::Estimate x;
  stats::Estimate y;
  // Written beside it, if there is room.
  std::string label;
  // Shown when it is pointed at.
  std::string hint;
};

struct PlotSeries {
  // For the legend, which leaves out a series without one.
  std::string name;
  size_t style = 0;
  bool line = true;
  bool dashed = false;
  bool markers = true;
  // Those that the axes cannot show are left out.
  std::vector<PlotPoint> points;
};

// A stretch of the horizontal axis.
struct PlotSpan {
  stats::Interval x;
  // For the legend, which has each name once.
  std::string name;
  // A CSS class.
  std::string colour;
  bool shaded = false;
  // It has a bracket above the plot, in a row with its like.
  bool bracket = false;
  bool dashed = false;
  // Written above its middle in place of a bracket, if there is room.
  std::string label;
};

struct PlotAxis {
  std::string title;
  Scale scale = Scale::kLog;
  std::function<std::string(double)> label = SizeLabel;
  // In place of round values.
  std::vector<double> ticks;
  // Values that it must reach, besides the points'.
  std::vector<double> reach;
};

struct PlotPanel {
  PlotAxis y;
  std::vector<PlotSeries> series;
};

// Panels stand one above another, and share the horizontal axis and its spans.
struct Plot {
  PlotAxis x;
  std::vector<PlotPanel> panels;
  std::vector<PlotSpan> spans;
  int panel_height = 170;
};

// Sets the chart's size and shapes.
Chart Draw(const Plot& plot, Chart chart);

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_PLOT_H_

// Inline SVG. A chart holds no text from outside, and style.css gives it its
// look. All but the sweep chart are strips that stretch to their table cell.
#ifndef BOARDBENCH_REPORTS_HTML_CHARTS_H_
#define BOARDBENCH_REPORTS_HTML_CHARTS_H_

#include <map>
#include <span>
#include <string>

#include "reports/report.h"

namespace boardbench {

// A logarithmic axis, so that equal ratios look equal.
class LogAxis {
 public:
  // Spans these positive values, with a margin. There must be one.
  explicit LogAxis(std::span<const double> values);

  // From 0 at the left end to 1 at the right.
  double Position(double value) const;
  double At(double position) const;

 private:
  double log_left_;
  double log_width_;
};

// The interval as a band, the median as a line, and a tick for each round.
std::string IntervalChart(const LogAxis& axis, const Estimate& time,
                          std::span<const double> round_medians);

// Phases end to end; the strip's full width is `full`.
std::string PhaseChart(std::span<const Phase> phases, Seconds full);

// The CSS class that colours a phase.
std::string PhaseClass(const Phase& phase);

// A bound's parts end to end, and the CSS class that colours each.
std::string PartsChart(const Bound& bound);
std::string CauseClass(Cause cause);

struct SweepLine {
  size_t colour = 0;
  bool dashed = false;
  // Seconds, by size. Both are positive.
  std::map<double, Estimate> times;
};

// The sizes between which a line crosses its baseline.
struct SweepMark {
  size_t colour = 0;
  bool dashed = false;
  bool shaded = false;
  Interval sizes;
};

// Time against size, on logarithmic axes. There must be a line.
std::string SweepChart(std::span<const SweepLine> lines,
                       std::span<const SweepMark> marks);
std::string LineClass(size_t colour);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_HTML_CHARTS_H_

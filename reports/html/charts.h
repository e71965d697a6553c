// Inline SVG strips that stretch to their table cell. They hold numbers only;
// style.css gives them their look.
#ifndef BOARDBENCH_REPORTS_HTML_CHARTS_H_
#define BOARDBENCH_REPORTS_HTML_CHARTS_H_

#include <span>
#include <string>

#include "reports/report.h"

namespace boardbench {

// A logarithmic axis, so that equal ratios look equal.
class TimeAxis {
 public:
  // Spans these positive times, with a margin. There must be one.
  explicit TimeAxis(std::span<const double> times_s);

  // From 0 at the left end to 1 at the right.
  double Position(double time_s) const;
  Seconds TimeAt(double position) const;

 private:
  double log_left_;
  double log_width_;
};

// The interval as a band, the median as a line, and a tick for each round.
std::string IntervalChart(const TimeAxis& axis, const Estimate& time,
                          std::span<const double> round_medians);

// Phases end to end; the strip's full width is `full`.
std::string PhaseChart(std::span<const Phase> phases, Seconds full);

// The CSS class that colours a phase.
std::string PhaseClass(const Phase& phase);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_HTML_CHARTS_H_

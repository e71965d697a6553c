// Where a value lies along a chart, and which values to label.
#ifndef BOARDBENCH_REPORTS_RENDER_CHARTS_AXIS_H_
#define BOARDBENCH_REPORTS_RENDER_CHARTS_AXIS_H_

#include <span>
#include <string>
#include <vector>

namespace boardbench::charts {

enum class Scale { kLinear, kLog };

class Axis {
 public:
  // Spans those of the values that it can show, with a margin.
  Axis(Scale scale, std::span<const double> values);

  // It is finite, and on a logarithmic axis positive.
  bool CanShow(double value) const;

  // From 0 at the low end to 1 at the high end, where other values stay too.
  double Position(double value) const;
  double At(double position) const;

  // Round values, about `most` at most.
  std::vector<double> Ticks(int most) const;

 private:
  Scale scale_;
  // After the logarithm, if any.
  double low_ = 0;
  double width_ = 1;
};

// Labels for ticks: "512", "4k", "16M"; and "20 ms".
std::string SizeLabel(double size);
std::string TimeLabel(double seconds);

}  // namespace boardbench::charts

#endif  // BOARDBENCH_REPORTS_RENDER_CHARTS_AXIS_H_

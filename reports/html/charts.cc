#include "reports/html/charts.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "reports/measurement.h"

namespace boardbench {
namespace {

int X(double position) {
  return std::lround(std::clamp(position, 0.0, 1.0) * 1000);
}

// The figures stand beside each chart, so a screen reader can skip it.
std::string Strip(const std::string& shapes) {
  return absl::StrCat(
      R"(<svg viewBox="0 0 1000 20" preserveAspectRatio="none" )"
      R"(aria-hidden="true">)",
      shapes, "</svg>");
}

std::string Bar(const std::string& css_class, int left, int right) {
  return absl::StrFormat(R"(<path class="%s" d="M%d 4H%dV16H%dz"/>)", css_class,
                         left, right, left);
}

}  // namespace

TimeAxis::TimeAxis(std::span<const double> times_s) {
  // Any narrower, and the three-digit labels at its ends could read the same.
  constexpr double kLeastLogWidth = 0.04;
  constexpr double kMargins = 1.08;
  const auto [least, most] =
      std::minmax_element(times_s.begin(), times_s.end());
  const double low = std::log(*least);
  const double high = std::log(*most);
  log_width_ = std::max((high - low) * kMargins, kLeastLogWidth);
  log_left_ = (low + high - log_width_) / 2;
}

double TimeAxis::Position(double time_s) const {
  return (std::log(time_s) - log_left_) / log_width_;
}

Seconds TimeAxis::TimeAt(double position) const {
  return Seconds(std::exp(log_left_ + position * log_width_));
}

std::string IntervalChart(const TimeAxis& axis, const Estimate& time,
                          std::span<const double> round_medians) {
  std::string shapes;
  if (time.interval) {
    shapes = Bar("band", X(axis.Position(time.interval->low)),
                 X(axis.Position(time.interval->high)));
  }
  std::set<int> ticks;
  for (const double round : round_medians) {
    ticks.insert(X(axis.Position(round)));
  }
  if (!ticks.empty()) {
    shapes += R"(<path class="ticks" d=")";
    for (const int x : ticks) absl::StrAppend(&shapes, "M", x, " 7v6");
    shapes += R"("/>)";
  }
  absl::StrAppendFormat(&shapes, R"(<path class="mid" d="M%d 1v18"/>)",
                        X(axis.Position(time.value)));
  return Strip(shapes);
}

std::string PhaseChart(std::span<const Phase> phases, Seconds full) {
  if (phases.empty() || full <= Seconds(0)) return "";
  std::string shapes;
  Seconds elapsed{};
  for (const Phase& phase : phases) {
    const int left = X(elapsed / full);
    elapsed += phase.time;
    const int right = X(elapsed / full);
    if (right > left) shapes += Bar(PhaseClass(phase), left, right);
  }
  return Strip(shapes);
}

std::string PhaseClass(const Phase& phase) {
  return absl::StrCat("p", PhasePosition(phase.name));
}

}  // namespace boardbench

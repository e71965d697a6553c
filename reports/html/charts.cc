#include "reports/html/charts.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/text.h"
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

std::string Shape(const std::string& css_class, const std::string& steps) {
  return absl::StrFormat(R"(<path class="%s" d="%s"/>)", css_class, steps);
}

std::string Label(int x, int y, const char* anchor, const std::string& text) {
  return absl::StrFormat(R"(<text x="%d" y="%d" text-anchor="%s">%s</text>)", x,
                         y, anchor, text);
}

std::string Group(size_t colour, const std::string& shapes) {
  return absl::StrFormat(R"(<g class="%s">%s</g>)", LineClass(colour), shapes);
}

// "512", "4k", "16M".
std::string SizeLabel(double size) {
  const char* suffix = "";
  for (const char* next : {"k", "M", "G"}) {
    if (size < 10000 &&
        (*suffix == '\0' ? std::fmod(size, 1000) != 0 : size < 1000))
      break;
    size /= 1000;
    suffix = next;
  }
  return absl::StrFormat("%.4g%s", size, suffix);
}

// The area of a sweep chart. Its marks stand above it, a row for each.
class Plot {
 public:
  static constexpr int kWidth = 340;
  static constexpr int kLeft = 56;
  static constexpr int kRight = 330;
  static constexpr int kHeight = 180;

  Plot(const std::vector<double>& sizes, const std::vector<double>& times,
       int top)
      : sizes_(sizes), times_(times), top_(top) {}

  int Across(double size) const {
    return kLeft + X(sizes_.Position(size)) * (kRight - kLeft) / 1000;
  }
  int Down(double time) const {
    return bottom() - X(times_.Position(time)) * kHeight / 1000;
  }
  int bottom() const { return top_ + kHeight; }

  // At powers of ten, or where those are too few, at the ends and the middle.
  std::string TimeGrid() const {
    constexpr double kMostLines = 7;
    const double low = std::ceil(std::log10(std::max(times_.At(0), 1e-300)));
    const double high = std::floor(std::log10(std::min(times_.At(1), 1e300)));
    std::vector<Seconds> levels = {
        Seconds(times_.At(0)), Seconds(times_.At(0.5)), Seconds(times_.At(1))};
    if (high > low) {
      levels.clear();
      const int step = std::ceil((high - low + 1) / kMostLines);
      for (int power = low; power <= high; power += step) {
        levels.emplace_back(std::pow(10, power));
      }
    }
    std::string shapes;
    for (const Seconds level : levels) {
      const int y = Down(level.count());
      shapes += Shape("grid", absl::StrCat("M", kLeft, " ", y, "H", kRight)) +
                Label(kLeft - 4, y + 3, "end", FormatTime(level));
    }
    return shapes;
  }

  std::string SizeLabels(const std::set<double>& sizes) const {
    constexpr int kLeastGap = 30;
    std::string shapes;
    int last = -kLeastGap;
    for (const double size : sizes) {
      if (Across(size) - last < kLeastGap) continue;
      last = Across(size);
      shapes +=
          Shape("grid", absl::StrCat("M", last, " ", top_, "V", bottom() + 3)) +
          Label(last, bottom() + 14, "middle", SizeLabel(size));
    }
    return shapes;
  }

  std::string Line(const SweepLine& line) const {
    std::string curve;
    std::string dots;
    std::string spread;
    for (const auto& [size, time] : line.times) {
      const std::string at = absl::StrCat(Across(size), " ", Down(time.value));
      absl::StrAppend(&curve, curve.empty() ? "M" : "L", at);
      if (!line.dashed) absl::StrAppend(&dots, "M", at, "h0");
      if (!time.interval) continue;
      absl::StrAppend(&spread, "M", Across(size), " ", Down(time.interval->low),
                      "V", Down(time.interval->high));
    }
    return Group(line.colour,
                 Shape(line.dashed ? "curve dashed" : "curve", curve) +
                     Shape("dots", dots) + Shape("spread", spread));
  }

  std::string Mark(const SweepMark& mark, int y) const {
    const int left = Across(mark.sizes.low);
    const int right = Across(mark.sizes.high);
    std::string shapes =
        Shape(mark.dashed ? "curve dashed" : "curve",
              absl::StrFormat("M%d %dv-4H%dv4", left, y + 4, right));
    if (mark.shaded) {
      shapes += Shape("bracket", absl::StrFormat("M%d %dH%dV%dH%dz", left, y,
                                                 right, bottom(), left));
    }
    return Group(mark.colour, shapes);
  }

 private:
  LogAxis sizes_;
  LogAxis times_;
  int top_;
};

}  // namespace

LogAxis::LogAxis(std::span<const double> values) {
  // Any narrower, and the three-digit labels at its ends could read the same.
  constexpr double kLeastLogWidth = 0.04;
  constexpr double kMargins = 1.08;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double low = std::log(*least);
  const double high = std::log(*most);
  log_width_ = std::max((high - low) * kMargins, kLeastLogWidth);
  log_left_ = (low + high - log_width_) / 2;
}

double LogAxis::Position(double value) const {
  return (std::log(value) - log_left_) / log_width_;
}

double LogAxis::At(double position) const {
  return std::exp(log_left_ + position * log_width_);
}

std::string IntervalChart(const LogAxis& axis, const Estimate& time,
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

std::string PartsChart(const Bound& bound) {
  std::string shapes;
  Seconds elapsed{};
  for (const Part& part : bound.parts) {
    const int left = X(elapsed / bound.total);
    elapsed += part.time;
    shapes += Bar(CauseClass(part.cause), left, X(elapsed / bound.total));
  }
  return Strip(shapes);
}

std::string CauseClass(Cause cause) {
  return absl::StrCat("c", static_cast<int>(cause));
}

std::string SweepChart(std::span<const SweepLine> lines,
                       std::span<const SweepMark> marks) {
  constexpr int kRow = 8;
  std::set<double> sizes;
  std::vector<double> times;
  for (const SweepLine& line : lines) {
    for (const auto& [size, time] : line.times) {
      sizes.insert(size);
      times.push_back(time.value);
    }
  }
  const Plot plot({sizes.begin(), sizes.end()}, times,
                  kRow * static_cast<int>(marks.size()) + 10);
  std::string shapes = plot.TimeGrid() + plot.SizeLabels(sizes);
  if (!marks.empty()) shapes += Label(Plot::kLeft - 4, 10, "end", "crossover");
  for (size_t i = 0; i < marks.size(); ++i) {
    shapes += plot.Mark(marks[i], kRow * static_cast<int>(i) + 5);
  }
  for (const SweepLine& line : lines) shapes += plot.Line(line);
  return absl::StrFormat(
      R"(<svg viewBox="0 0 %d %d" aria-hidden="true">%s</svg>)", Plot::kWidth,
      plot.bottom() + 18, shapes);
}

std::string LineClass(size_t colour) { return absl::StrCat("l", colour); }

}  // namespace boardbench

#include "reports/render/charts/strips.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::charts {
namespace {

constexpr int kStripWidth = 1000;

int X(double position) {
  return position > 0 ? static_cast<int>(
                            std::lround(std::min(position, 1.0) * kStripWidth))
                      : 0;
}

std::string Bar(const std::string& css_class, int left, int right) {
  if (right <= left) return "";
  return PathShape(css_class,
                   absl::StrCat("M", left, " 4H", right, "V16H", left, "z"));
}

}  // namespace

std::string IntervalStrip(const Axis& axis, const stats::Estimate& time,
                          std::span<const double> round_medians) {
  std::string shapes;
  if (time.interval) {
    const int left = X(axis.Position(time.interval->low));
    shapes = Bar("band", left,
                 std::max(X(axis.Position(time.interval->high)), left + 1));
  }
  // Ticks closer than this would merge on the screen anyway.
  constexpr int kGrain = 4;
  std::set<int> places;
  for (const double round : round_medians)
    places.insert(X(axis.Position(round)) / kGrain * kGrain);
  std::string ticks;
  for (const int x : places) absl::StrAppend(&ticks, "M", x, " 7v6");
  return absl::StrCat(
      shapes, PathShape("ticks", ticks),
      PathShape("mid",
                absl::StrCat("M", X(axis.Position(time.value)), " 1v18")));
}

std::string HistogramStrip(const Axis& axis, std::span<const double> values) {
  constexpr int kBins = 40;
  constexpr int kBinWidth = kStripWidth / kBins;
  if (values.empty()) return "";
  std::array<int, kBins> counts{};
  for (const double value : values)
    ++counts[std::min(X(axis.Position(value)) / kBinWidth, kBins - 1)];
  const int most = *std::max_element(counts.begin(), counts.end());
  std::string steps = "M0 20";
  int level = 0;
  for (int i = 0; i < kBins; ++i) {
    // Rounded up, so that a lone sample shows.
    const int height = (counts[i] * 19 + most - 1) / most;
    if (height != level)
      absl::StrAppend(&steps, "H", i * kBinWidth, "V", 20 - height);
    level = height;
  }
  return PathShape("hill", steps + "H1000V20z");
}

std::string BarStrip(const stats::Estimate& value, double full) {
  std::string shapes = Bar("bar", 0, std::max(X(value.value / full), 1));
  if (const auto& ends = value.interval) {
    shapes += PathShape(
        "whisker", absl::StrFormat("M%d 7v6m0-3H%dm0-3v6", X(ends->low / full),
                                   X(ends->high / full)));
  }
  return shapes;
}

std::string LimitStrip(double position) {
  return PathShape("limit", absl::StrCat("M", X(position), " 0v20"));
}

std::string MarkStrip(const std::string& css_class, double position,
                      size_t lane, size_t lanes) {
  // A mark at the end is not cut in half.
  constexpr double kMargin = 0.02;
  return PathShape("mark " + css_class,
                   absl::StrCat("M", X(kMargin + (1 - 2 * kMargin) * position),
                                " ", 4 + 6 * (2 * lane + 1) / lanes, "h1"));
}

std::string PhaseStrip(std::span<const model::Phase> phases, Seconds full) {
  std::string shapes;
  Seconds elapsed{};
  for (const model::Phase& phase : phases) {
    const int left = X(elapsed / full);
    elapsed += phase.time;
    shapes += Bar("edge " + PhaseClass(phase), left, X(elapsed / full));
  }
  return shapes;
}

std::string PartsStrip(const model::Bound& bound) {
  std::string shapes;
  Seconds elapsed{};
  for (const model::Part& part : bound.parts) {
    const int left = X(elapsed / bound.total);
    elapsed += part.time;
    shapes +=
        Bar("edge " + CauseClass(part.cause), left, X(elapsed / bound.total));
  }
  return shapes;
}

std::string PhaseClass(const model::Phase& phase) {
  return absl::StrCat("p", measure::PhasePosition(phase.name));
}

std::string CauseClass(model::Cause cause) {
  return absl::StrCat("c", static_cast<int>(cause));
}

std::string InlineStrip(const std::string& shapes) {
  if (shapes.empty()) return "";
  // The figures stand beside it, so a screen reader can skip it.
  return absl::StrCat(
      R"(<svg viewBox="0 0 1000 20" preserveAspectRatio="none" aria-hidden="true">)",
      shapes, "</svg>");
}

Chart Draw(const Strips& strips, Chart chart) {
  constexpr int kDrawnWidth = 340;
  constexpr int kMostText = 240;
  constexpr int kRowHeight = 22;
  constexpr int kGap = 8;
  int left = 2 * kGap;
  int text_width = 2 * kGap;
  for (const StripRow& row : strips.rows) {
    left = std::max(left, DrawnWidth(Shorten(row.name, kMostText)) + kGap);
    text_width = std::max(text_width, DrawnWidth(row.text));
  }
  const int bottom = kRowHeight * static_cast<int>(strips.rows.size());
  const int steps =
      std::max(1, static_cast<int>(strips.axis_labels.size()) - 1);
  int step = 0;
  for (const std::string& label : strips.axis_labels) {
    const int x = left + kDrawnWidth * step++ / steps;
    chart.shapes += PathShape("grid", absl::StrCat("M", x, " 0V", bottom + 3)) +
                    TextShape(x, bottom + 15, Anchor::kMiddle, label);
  }
  int y = 0;
  for (const StripRow& row : strips.rows) {
    absl::StrAppend(
        &chart.shapes,
        TextShape(left - kGap, y + 14, Anchor::kEnd,
                  Shorten(row.name, kMostText)),
        absl::StrFormat("<g transform=\"translate(%d %d) scale(%g 1)\">", left,
                        y, 1.0 * kDrawnWidth / kStripWidth),
        row.shapes, "</g>",
        TextShape(left + kDrawnWidth + kGap, y + 14, Anchor::kStart, row.text),
        "\n");
    y += kRowHeight;
  }
  chart.width = left + kDrawnWidth + kGap + text_width;
  Legend legend(chart.width, bottom + 22);
  for (const auto& [css_class, name] : strips.legend)
    legend.Add(css_class, Swatch("edge"), name);
  chart.shapes += legend.shapes();
  chart.height = legend.bottom();
  return chart;
}

}  // namespace boardbench::charts

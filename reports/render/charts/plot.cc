#include "reports/render/charts/plot.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace boardbench::charts {
namespace {

using absl::StrCat;

constexpr int kWidth = 360;
constexpr int kLeft = 48;
constexpr int kRight = 350;
constexpr int kTitleHeight = 18;
constexpr int kBracketHeight = 8;

struct Box {
  int left, top, right, bottom;

  bool Overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom &&
           other.top < bottom;
  }
};

void AddValues(const PlotPanel& panel, stats::Estimate PlotPoint::*coordinate,
               std::vector<double>& values) {
  for (const PlotSeries& series : panel.series) {
    for (const PlotPoint& point : series.points) {
      const stats::Estimate& estimate = point.*coordinate;
      values.push_back(estimate.value);
      if (estimate.interval)
        values.insert(values.end(),
                      {estimate.interval->low, estimate.interval->high});
    }
  }
}

Axis AcrossAxis(const Plot& plot) {
  std::vector<double> values = plot.x.reach;
  for (const PlotPanel& panel : plot.panels)
    AddValues(panel, &PlotPoint::x, values);
  return {plot.x.scale, values};
}

Axis DownAxis(const PlotPanel& panel) {
  std::vector<double> values = panel.y.reach;
  AddValues(panel, &PlotPoint::y, values);
  return {panel.y.scale, values};
}

int Across(const Axis& axis, double value) {
  return kLeft +
         static_cast<int>(std::lround(axis.Position(value) * (kRight - kLeft)));
}

// Those whose labels do not run into each other.
std::vector<double> AcrossTicks(const PlotAxis& spec, const Axis& axis) {
  std::vector<double> ticks;
  int taken = 0;
  for (const double tick : spec.ticks.empty() ? axis.Ticks(6) : spec.ticks) {
    const int half = DrawnWidth(spec.label(tick)) / 2 + 3;
    if (Across(axis, tick) - half < taken) continue;
    taken = Across(axis, tick) + half;
    ticks.push_back(tick);
  }
  return ticks;
}

const char* LineClass(bool dashed) { return dashed ? "curve dashed" : "curve"; }

class PanelDrawing {
 public:
  PanelDrawing(const Plot& plot, const PlotPanel& panel, const Axis& across,
               int top)
      : plot_(plot),
        panel_(panel),
        across_(across),
        down_(DownAxis(panel)),
        top_(top),
        bottom_(top + plot.panel_height) {}

  std::string Shapes(const std::vector<double>& ticks) {
    std::string shapes = Grid(ticks) + Shades();
    for (const PlotSeries& series : panel_.series) shapes += Series(series);
    for (const PlotSeries& series : panel_.series) {
      for (const PlotPoint& point : series.points) {
        if (!point.label.empty() && CanShow(point)) shapes += Label(point);
      }
    }
    return shapes;
  }

 private:
  int X(double value) const { return Across(across_, value); }
  int Y(double value) const {
    return bottom_ - static_cast<int>(std::lround(down_.Position(value) *
                                                  plot_.panel_height));
  }
  bool CanShow(const PlotPoint& point) const {
    return across_.CanShow(point.x.value) && down_.CanShow(point.y.value);
  }

  std::string Grid(const std::vector<double>& ticks) const {
    std::string lines =
        StrCat("M", kLeft, " ", top_, "V", bottom_, "H", kRight);
    std::string labels;
    for (const double tick :
         down_.Ticks(std::max(3, plot_.panel_height / 28))) {
      absl::StrAppend(&lines, "M", kLeft, " ", Y(tick), "H", kRight);
      labels +=
          TextShape(kLeft - 4, Y(tick) + 3, Anchor::kEnd, panel_.y.label(tick));
    }
    for (const double tick : ticks)
      absl::StrAppend(&lines, "M", X(tick), " ", top_, "V", bottom_ + 3);
    return PathShape("grid", lines) + labels;
  }

  std::string Shades() const {
    std::string shapes;
    for (const PlotSpan& span : plot_.spans) {
      if (!span.shaded) continue;
      const int left = X(span.x.low);
      shapes += PathShape(
          "shade " + span.colour,
          absl::StrFormat("M%d %dH%dV%dH%dz", left, top_,
                          std::max(X(span.x.high), left + 1), bottom_, left));
    }
    return shapes;
  }

  std::string Series(const PlotSeries& series) {
    std::string line;
    std::string spread;
    std::string markers;
    std::string hinted;
    for (const PlotPoint& point : series.points) {
      if (!CanShow(point)) continue;
      const int x = X(point.x.value);
      const int y = Y(point.y.value);
      if (series.line)
        absl::StrAppend(&line, line.empty() ? "M" : "L", x, " ", y);
      if (const auto& ends = point.x.interval)
        absl::StrAppend(&spread, "M", X(ends->low), " ", y, "H", X(ends->high));
      if (const auto& ends = point.y.interval)
        absl::StrAppend(&spread, "M", x, " ", Y(ends->low), "V", Y(ends->high));
      if (!series.markers) continue;
      taken_.push_back({x - 4, y - 4, x + 4, y + 4});
      if (point.hint.empty()) {
        markers += MarkerSteps(series.style, x, y);
      } else {
        absl::StrAppend(&hinted, "<path d=\"", MarkerSteps(series.style, x, y),
                        "\"><title>", Escape(point.hint), "</title></path>");
      }
    }
    return GroupShape(SeriesClass(series.style),
                      StrCat(PathShape(LineClass(series.dashed), line),
                             PathShape("spread", spread),
                             PathShape("marker", markers), hinted));
  }

  // On the first side of the point that is free.
  std::string Label(const PlotPoint& point) {
    const std::string text = Shorten(point.label, 150);
    const int width = DrawnWidth(text);
    const int x = X(point.x.value);
    const int y = Y(point.y.value);
    const int centred = std::clamp(x - width / 2, kLeft + 1, kWidth - width);
    for (const auto& [left, middle] : {std::pair(x + 7, y),
                                       {x - 7 - width, y},
                                       {centred, y + 12},
                                       {centred, y - 12}}) {
      const Box box{left, middle - 6, left + width, middle + 6};
      if (box.left < kLeft || box.right > kWidth || box.top < top_ - 4 ||
          box.bottom > bottom_ + 2 ||
          std::any_of(taken_.begin(), taken_.end(),
                      [&](const Box& other) { return box.Overlaps(other); })) {
        continue;
      }
      taken_.push_back(box);
      if (middle != y)
        return TextShape(left + width / 2, middle + 4, Anchor::kMiddle, text);
      return left > x ? TextShape(left, y + 4, Anchor::kStart, text)
                      : TextShape(box.right, y + 4, Anchor::kEnd, text);
    }
    return "";
  }

  const Plot& plot_;
  const PlotPanel& panel_;
  const Axis& across_;
  Axis down_;
  int top_;
  int bottom_;
  std::vector<Box> taken_;
};

// Returns the height below them.
int AddSpanHeads(const Plot& plot, const Axis& across, int y,
                 std::string& shapes) {
  int labelled_to = 0;
  const PlotSpan* before = nullptr;
  for (const PlotSpan& span : plot.spans) {
    const int left = Across(across, span.x.low);
    const int right = Across(across, span.x.high);
    if (!span.label.empty()) {
      const int half = DrawnWidth(span.label) / 2 + 1;
      const int middle = std::min((left + right) / 2, kWidth - half);
      if (middle - half < labelled_to) continue;
      shapes += TextShape(middle, y + 8, Anchor::kMiddle, span.label);
      labelled_to = middle + half;
    } else if (span.bracket) {
      if (before != nullptr && before->colour == span.colour &&
          before->dashed == span.dashed)
        y -= kBracketHeight;
      before = &span;
      shapes += GroupShape(
          span.colour,
          PathShape(LineClass(span.dashed),
                    absl::StrFormat("M%d %dv-4H%dv4", left, y + 5, right)));
      y += kBracketHeight;
    }
  }
  return labelled_to > 0 ? y + 12 : y;
}

Legend LegendOf(const Plot& plot, int top) {
  Legend legend(kWidth, top);
  std::set<std::string> named = {""};
  for (const PlotPanel& panel : plot.panels) {
    for (const PlotSeries& series : panel.series) {
      if (!named.insert(series.name).second) continue;
      legend.Add(
          SeriesClass(series.style),
          PathShape(LineClass(series.dashed), series.line ? "M-10 0h20" : "") +
              PathShape("marker",
                        series.markers ? MarkerSteps(series.style, 0, 0) : ""),
          series.name);
    }
  }
  for (const PlotSpan& span : plot.spans) {
    if (!named.insert(span.name).second) continue;
    legend.Add(span.colour,
               span.bracket ? PathShape(LineClass(span.dashed), "M-8 2v-4h16v4")
                            : Swatch("shade"),
               span.name);
  }
  return legend;
}

}  // namespace

Chart Draw(const Plot& plot, Chart chart) {
  const Axis across = AcrossAxis(plot);
  const std::vector<double> ticks = AcrossTicks(plot.x, across);
  int y = 0;
  for (const PlotPanel& panel : plot.panels) {
    const bool first = y == 0;
    if (!first) y += 8;
    chart.shapes +=
        TextShape(0, y + 10, Anchor::kStart, Shorten(panel.y.title, kWidth));
    y += kTitleHeight;
    if (first) y = AddSpanHeads(plot, across, y, chart.shapes);
    chart.shapes += PanelDrawing(plot, panel, across, y).Shapes(ticks);
    y += plot.panel_height;
  }
  for (const double tick : ticks) {
    const std::string label = plot.x.label(tick);
    chart.shapes += TextShape(
        std::min(Across(across, tick), kWidth - DrawnWidth(label) / 2), y + 14,
        Anchor::kMiddle, label);
  }
  chart.shapes += TextShape((kLeft + kRight) / 2, y + 28, Anchor::kMiddle,
                            Shorten(plot.x.title, kRight - kLeft));
  const Legend legend = LegendOf(plot, y + 34);
  chart.shapes += legend.shapes();
  chart.width = kWidth;
  chart.height = legend.bottom();
  return chart;
}

}  // namespace boardbench::charts

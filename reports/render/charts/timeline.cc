// Clocks, temperature and power during a result's rounds.
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"

namespace boardbench::charts {
namespace {

using Trace = std::vector<std::pair<double, double>>;

// Seconds count through the rounds, without the gaps between them.
struct Traces {
  Trace cpu_mhz;
  Trace gpu_mhz;
  Trace temp_c;
  Trace watts;
  std::vector<stats::Interval> throttled;
  double length = 0;
};

void AddThrottled(stats::Interval span, Traces& traces) {
  if (!traces.throttled.empty() && traces.throttled.back().high >= span.low) {
    traces.throttled.back().high = span.high;
  } else {
    traces.throttled.push_back(span);
  }
}

// A reading tells of the time since the one before.
void AddThrottling(const v1::Telemetry& telemetry, double shift, double end,
                   Traces& traces) {
  bool any = false;
  double before = traces.length;
  for (const v1::Reading& reading : telemetry.readings()) {
    if (reading.throttled())
      AddThrottled({before, reading.at_s() + shift}, traces);
    any |= reading.throttled();
    before = reading.at_s() + shift;
  }
  if (any || std::none_of(telemetry.marks().begin(), telemetry.marks().end(),
                          [](const v1::Mark& mark) {
                            return mark.kind() == v1::Mark::THROTTLED;
                          })) {
    return;
  }
  const double from = telemetry.has_throttled_at_s()
                          ? telemetry.throttled_at_s() + shift
                          : traces.length;
  AddThrottled({std::clamp(from, traces.length, end), end}, traces);
}

void AddRound(const v1::Telemetry& telemetry, Traces& traces) {
  const auto& readings = telemetry.readings();
  if (readings.empty()) return;
  const double shift = traces.length - readings.begin()->at_s();
  const double end = readings.rbegin()->at_s() + shift;
  if (!std::isfinite(end) || end < traces.length) return;
  const auto add = [&](Trace& trace, double at_s, double value) {
    const double time = at_s + shift;
    if (time >= traces.length && time <= end && std::isfinite(value))
      trace.emplace_back(time, value);
  };
  const v1::PowerTrace& power =
      telemetry.has_meter() ? telemetry.meter() : telemetry.sensor();
  const int figures = std::min(power.at_s_size(), power.watts_size());
  for (int i = 0; i < figures; ++i)
    add(traces.watts, power.at_s(i), power.watts(i));
  for (const v1::Reading& reading : readings) {
    if (reading.has_cpu_mhz())
      add(traces.cpu_mhz, reading.at_s(), reading.cpu_mhz());
    if (reading.has_gpu_mhz())
      add(traces.gpu_mhz, reading.at_s(), reading.gpu_mhz());
    if (reading.has_max_temp_c())
      add(traces.temp_c, reading.at_s(), reading.max_temp_c());
    if (reading.has_power_w() && figures == 0 && !telemetry.has_meter())
      add(traces.watts, reading.at_s(), reading.power_w());
  }
  AddThrottling(telemetry, shift, end, traces);
  traces.length = end;
}

// A long trace becomes the means of its runs of neighbours.
void AddSeries(const Trace& trace, const std::string& name, size_t style,
               PlotPanel& panel) {
  constexpr size_t kMostPoints = 150;
  if (trace.size() < 2) return;
  PlotSeries& series = panel.series.emplace_back(
      PlotSeries{.name = name, .style = style, .markers = false});
  const size_t run = (trace.size() + kMostPoints - 1) / kMostPoints;
  for (size_t first = 0; first < trace.size(); first += run) {
    const size_t count = std::min(run, trace.size() - first);
    PlotPoint& point = series.points.emplace_back();
    for (size_t i = first; i < first + count; ++i) {
      point.x.value += trace[i].first / static_cast<double>(count);
      point.y.value += trace[i].second / static_cast<double>(count);
    }
  }
}

std::string PlainLabel(double value) {
  return absl::StrFormat("%g", value + 0.0);
}

PlotPanel Panel(const std::string& title, std::vector<double> reach) {
  return {{.title = title,
           .scale = Scale::kLinear,
           .label = PlainLabel,
           .reach = std::move(reach)}};
}

}  // namespace

std::optional<Chart> TimelineChart(const model::Report& report, size_t result) {
  Traces traces;
  const auto rounds = report.results[result].rounds.Borrow();
  for (const v1::Round& round : *rounds) AddRound(round.telemetry(), traces);
  if (traces.length <= 0) return std::nullopt;

  // Clocks and power start at 0, and temperature spans 10 degrees, so that
  // jitter does not look like a change.
  const double first_c =
      traces.temp_c.empty() ? 0 : traces.temp_c.front().second;
  Plot plot{.x = {.title = "Seconds, with the rounds laid end to end",
                  .scale = Scale::kLinear,
                  .label = PlainLabel,
                  .reach = {0, traces.length}},
            .panels = {Panel("Clock, MHz", {0}),
                       Panel("Temperature, °C", {first_c - 5, first_c + 5}),
                       Panel("Power, W", {0})},
            .panel_height = 54};
  AddSeries(traces.cpu_mhz, "CPU clock", 0, plot.panels[0]);
  AddSeries(traces.gpu_mhz, "GPU clock", 4, plot.panels[0]);
  if (traces.gpu_mhz.size() >= 2) plot.panels[0].series.back().dashed = true;
  AddSeries(traces.temp_c, "", 3, plot.panels[1]);
  AddSeries(traces.watts, "", 2, plot.panels[2]);
  std::erase_if(plot.panels,
                [](const PlotPanel& panel) { return panel.series.empty(); });
  if (plot.panels.empty()) return std::nullopt;
  for (const stats::Interval& span : traces.throttled) {
    plot.spans.push_back(
        {.x = span, .name = "throttled", .colour = "hot", .shaded = true});
  }
  return Draw(plot,
              {.kind = "board",
               .title = absl::StrCat(report.results[result].device, " during ",
                                     report.CaseAt(result).label())});
}

}  // namespace boardbench::charts

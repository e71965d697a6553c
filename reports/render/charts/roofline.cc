// A device's cases against the limits that its probes reached.
#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/variants.h"
#include "reports/analysis/explain/probes.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"
#include "reports/wording/wording.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::charts {
namespace {

constexpr double kGiga = 1e9;

// What one back end reached with one number of threads, on the same cores.
struct Roof {
  double gflops = 0;
  double gb_per_s = 0;
  // Of the bandwidth probe: the largest is the least helped by caches.
  double probe_bytes = 0;
  std::vector<PlotPoint> points;

  double ridge() const { return gflops / gb_per_s; }
};

std::string RoofName(const model::Report& report, size_t result) {
  const v1::Case& spec = report.CaseAt(result);
  std::string name = spec.backend();
  if (const double threads = compare::ThreadsOf(report, result); threads > 0) {
    absl::StrAppend(&name, ", ",
                    threads == 1
                        ? "1 thread"
                        : measure::GroupedNumber(threads) + " threads");
  }
  if (const std::string cores = measure::CoresOf(report.MeasurementAt(result));
      !cores.empty())
    absl::StrAppend(&name, " on ", cores);
  for (const char* param : {"power_mode", "clocks"}) {
    if (const std::string value = measure::ParamOf(spec, param); !value.empty())
      absl::StrAppend(&name, ", ", value);
  }
  return name;
}

// Without the words that the legend has.
std::string PointLabel(const v1::Case& spec) {
  std::vector<std::string> words = absl::StrSplit(spec.label(), ' ');
  std::erase_if(words, [&](const std::string& word) {
    return word == spec.backend() || word.starts_with("threads=") ||
           word.starts_with("cores=");
  });
  return absl::StrJoin(words, " ");
}

void AddResult(const model::Report& report, size_t result, bool hints,
               Roof& roof) {
  const v1::Case& spec = report.CaseAt(result);
  const v1::Work& work = spec.work();
  const double time = report.MeasurementAt(result).time.value;
  const double gflops = work.flops() / time / kGiga;
  if (measure::IsFp32Peak(spec)) {
    roof.gflops = std::max(roof.gflops, gflops);
  } else if (catalog::RoleOf(spec) == catalog::WorkloadRole::kBandwidthProbe &&
             work.bytes() >= roof.probe_bytes) {
    if (work.bytes() > roof.probe_bytes) roof.gb_per_s = 0;
    roof.probe_bytes = work.bytes();
    roof.gb_per_s = std::max(roof.gb_per_s, work.bytes() / time / kGiga);
  } else if (!catalog::IsProbe(spec) && work.flops() > 0 && work.bytes() > 0) {
    PlotPoint point{{work.flops() / work.bytes()}, {gflops}, PointLabel(spec)};
    if (hints)
      point.hint = absl::StrCat(spec.label(), ": ",
                                wording::ShortNumber(gflops), " GFLOP/s");
    roof.points.push_back(std::move(point));
  }
}

// Of one name's points, only the first and last across keep their labels.
void ThinLabels(std::vector<PlotPoint>& points) {
  const auto name = [](const PlotPoint& point) {
    return point.label.substr(0, point.label.find(' '));
  };
  std::stable_sort(points.begin(), points.end(),
                   [](const PlotPoint& a, const PlotPoint& b) {
                     return a.x.value < b.x.value;
                   });
  std::map<std::string, std::vector<PlotPoint*>> by_name;
  for (PlotPoint& point : points) by_name[name(point)].push_back(&point);
  for (const auto& [shared, own] : by_name) {
    for (size_t i = 1; i + 1 < own.size(); ++i) own[i]->label.clear();
  }
}

// The intensities that the roofs must span.
stats::Interval Reach(const std::map<std::string, Roof>& roofs) {
  constexpr double kAroundRidge = 8;
  stats::Interval reach{roofs.begin()->second.ridge(),
                        roofs.begin()->second.ridge()};
  const auto include = [&](double value, double factor) {
    reach = {std::min(reach.low, value / factor),
             std::max(reach.high, value * factor)};
  };
  for (const auto& [name, roof] : roofs) {
    include(roof.ridge(), kAroundRidge);
    for (const PlotPoint& point : roof.points) include(point.x.value, 1.3);
  }
  return reach;
}

}  // namespace

std::optional<Chart> RooflineChart(const model::Report& report, size_t device,
                                   bool hints) {
  std::map<std::string, Roof> roofs;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const size_t index = report.IndexOf(device, i);
    if (compare::IsComparable(report.results[index]))
      AddResult(report, index, hints, roofs[RoofName(report, index)]);
  }
  std::erase_if(roofs, [](const auto& named) {
    return !(named.second.gflops > 0 && named.second.gb_per_s > 0);
  });
  if (roofs.empty()) return std::nullopt;
  while (roofs.size() > kSeriesStyles) roofs.erase(std::prev(roofs.end()));

  const stats::Interval reach = Reach(roofs);
  PlotPanel panel{{.title = "GFLOP/s"}};
  for (auto& [name, roof] : roofs) {
    const size_t style = panel.series.size() / 3;
    ThinLabels(roof.points);
    // The first draws nothing, and gives the legend a line with a marker.
    panel.series.push_back(
        {.name = absl::StrCat(name, ": ", wording::ShortNumber(roof.gflops),
                              " GFLOP/s, ", wording::ShortNumber(roof.gb_per_s),
                              " GB/s"),
         .style = style});
    panel.series.push_back(
        {.style = style,
         .markers = false,
         .points = {{{reach.low}, {reach.low * roof.gb_per_s}},
                    {{roof.ridge()}, {roof.gflops}},
                    {{reach.high}, {roof.gflops}}}});
    panel.series.push_back(
        {.style = style, .line = false, .points = std::move(roof.points)});
  }
  return Draw(Plot{.x = {.title = "Floating-point operations per byte"},
                   .panels = {std::move(panel)},
                   .panel_height = 190},
              {.kind = "roofline",
               .title = report.devices[device].name + ", roofline",
               .note = "Lines are the fp32 and memory limits that the probes "
                       "reached. Memory bounds a case near the slope, and "
                       "arithmetic one near the flat. Data that fits a cache, "
                       "or fp16, can lie above."});
}

}  // namespace boardbench::charts

// The strips of one case, and of the score.
#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::charts {
namespace {

// Spread evenly over the rounds, and over the samples of each.
std::vector<double> RelativeSamples(const model::Result& result) {
  constexpr size_t kMostSamples = 4000;
  std::vector<double> samples;
  if (!result.measurement || result.rounds.empty()) return samples;
  const size_t from_each =
      std::max<size_t>(1, kMostSamples / result.rounds.size());
  const auto rounds = result.rounds.Borrow();
  for (const v1::Round& round : *rounds) {
    const size_t count = round.samples_s_size();
    const size_t taken = std::min(count, from_each);
    for (size_t i = 0; i < taken; ++i) {
      const double ratio =
          round.samples_s(static_cast<int>(i * count / taken)) /
          result.measurement->time.value;
      if (std::isnormal(ratio) && ratio > 0) samples.push_back(ratio);
    }
  }
  return samples;
}

double Quantile(std::vector<double>& values, double share) {
  const auto at = values.begin() +
                  std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

std::string TimeText(const stats::Estimate& time) {
  return absl::StrCat(FormatTime(Seconds(time.value)), " (",
                      wording::TimeIntervalText(time), ")");
}

Strips BarStrips(
    const model::Report& report, const std::vector<model::DeviceScore>& devices,
    std::optional<stats::Estimate> (*figure)(const model::DeviceScore&)) {
  double full = 0;
  for (const model::DeviceScore& own : devices) {
    if (const auto value = figure(own))
      full = std::max(full,
                      value->interval ? value->interval->high : value->value);
  }
  Strips strips{.axis_labels = {"0", wording::ShortNumber(full / 2),
                                wording::ShortNumber(full)}};
  for (const model::DeviceScore& own : devices) {
    StripRow& row =
        strips.rows.emplace_back(StripRow{report.devices[own.device].name});
    const auto value = figure(own);
    if (!value) continue;
    row.shapes = BarStrip(*value, full);
    row.text = wording::ShortNumber(value->value);
    if (value->interval)
      absl::StrAppend(&row.text, " (", wording::FactorIntervalText(*value),
                      ")");
  }
  return strips;
}

std::string PercentilesText(const model::Measurement& measured) {
  return absl::StrJoin(
      measured.percentiles, " · ",
      [](std::string* out, const model::Percentile& percentile) {
        absl::StrAppend(out, "p", percentile.percent, " ",
                        FormatTime(percentile.time));
      });
}

}  // namespace

Strips IntervalStrips(const model::Report& report,
                      std::span<const size_t> results) {
  std::vector<double> times;
  for (const size_t index : results) {
    const model::Result& result = report.results[index];
    if (!result.measurement) continue;
    if (const auto& ends = result.measurement->time.interval)
      times.insert(times.end(), {ends->low, ends->high});
    times.insert(times.end(), result.round_medians.begin(),
                 result.round_medians.end());
  }
  const Axis axis(Scale::kLog, times);
  Strips strips;
  for (const size_t index : results) {
    const model::Result& result = report.results[index];
    StripRow& row = strips.rows.emplace_back(StripRow{result.device});
    if (result.measurement) {
      row.shapes =
          IntervalStrip(axis, result.measurement->time, result.round_medians);
      row.text = TimeText(result.measurement->time);
    }
    if (result.status != v1::CASE_OK)
      absl::StrAppend(&row.text, row.text.empty() ? "" : ", ",
                      wording::StatusText(result.status));
    if (result.measurement && result.measurement->load.drops_frames())
      absl::StrAppend(&row.text, ", drops frames");
  }
  if (times.empty()) return strips;
  for (const double position : {0.0, 0.5, 1.0})
    strips.axis_labels.push_back(FormatTime(Seconds(axis.At(position))));
  return strips;
}

Strips DistributionStrips(const model::Report& report,
                          std::span<const size_t> results) {
  // The axis leaves out each result's furthest samples, and ends here at most.
  constexpr double kTail = 0.03;
  constexpr double kMostFactor = 2;
  std::vector<std::vector<double>> samples;
  double factor = 1;
  for (const size_t index : results) {
    std::vector<double>& own =
        samples.emplace_back(RelativeSamples(report.results[index]));
    if (!own.empty())
      factor = std::max(
          {factor, 1 / Quantile(own, kTail), Quantile(own, 1 - kTail)});
  }
  factor = std::min(factor, kMostFactor);
  const Axis axis(Scale::kLog, std::vector<double>{1 / factor, factor});
  Strips strips{.axis_labels = {"−" + wording::PercentText(1 - axis.At(0)),
                                "median",
                                "+" + wording::PercentText(axis.At(1) - 1)}};
  for (size_t i = 0; i < results.size(); ++i) {
    const model::Result& result = report.results[results[i]];
    strips.rows.push_back(
        {result.device, HistogramStrip(axis, samples[i]),
         result.measurement ? PercentilesText(*result.measurement) : ""});
  }
  return strips;
}

Strips ColdStartStrips(const model::Report& report,
                       std::span<const size_t> results) {
  Seconds longest{};
  for (const size_t index : results) {
    const auto& measured = report.results[index].measurement;
    if (measured && measured->cold)
      longest = std::max(longest, *measured->cold);
  }
  Strips strips{
      .axis_labels = {"0", FormatTime(longest / 2), FormatTime(longest)}};
  for (const size_t index : results) {
    const model::Result& result = report.results[index];
    StripRow& row = strips.rows.emplace_back(StripRow{result.device});
    if (!result.measurement || !result.measurement->cold ||
        longest <= Seconds(0))
      continue;
    row.shapes = PhaseStrip(result.measurement->phases, longest);
    row.text = FormatTime(*result.measurement->cold);
    for (const model::Phase& phase : result.measurement->phases) {
      const bool known =
          measure::PhasePosition(phase.name) != measure::PhasePosition("");
      strips.legend[PhaseClass(phase)] = known ? phase.name : "other";
    }
  }
  return strips;
}

Strips PartsStrips(const model::Report& report, const model::Bound& bound) {
  Strips strips{.rows = {{report.results[bound.result].device,
                          PartsStrip(bound), FormatTime(bound.total)}}};
  for (const model::Part& part : bound.parts) {
    std::string& key = strips.legend[CauseClass(part.cause)];
    absl::StrAppend(&key, key.empty() ? "" : ", ",
                    wording::CauseText(part.cause), " ", FormatTime(part.time));
  }
  return strips;
}

Strips ScoreStrips(const model::Report& report, const model::Score& score) {
  return BarStrips(report, score.ranked, [](const model::DeviceScore& own) {
    return std::optional(own.speed);
  });
}

Strips ValueStrips(const model::Report& report, const model::Score& score) {
  return BarStrips(report, compare::ByValue(score),
                   [](const model::DeviceScore& own) { return own.value; });
}

Chart FleetChart(const model::Report& report, size_t case_index) {
  const model::ReportedCase& reported = report.cases[case_index];
  PlotPanel panel{{.title = "Time of one operation", .label = TimeLabel}};
  double place = 0;
  for (const size_t index : reported.ranking) {
    const std::string model =
        compare::BoardModelOf(report.devices[report.DeviceOf(index)]);
    size_t style = std::find_if(panel.series.begin(), panel.series.end(),
                                [&](const PlotSeries& series) {
                                  return series.name == model;
                                }) -
                   panel.series.begin();
    if (style == kSeriesStyles) {
      panel.series[--style].name = "other boards";
    } else if (style == panel.series.size()) {
      panel.series.push_back({.name = model, .style = style, .line = false});
    }
    const bool at_end =
        index == reported.ranking.front() || index == reported.ranking.back();
    panel.series[style].points.push_back(
        {{++place},
         report.MeasurementAt(index).time,
         at_end ? report.results[index].device : ""});
  }
  return Draw(
      Plot{.x = {.title = "Devices, fastest first", .scale = Scale::kLinear},
           .panels = {std::move(panel)}},
      {.kind = "fleet",
       .title = reported.spec.label() + ", all ranked devices",
       .note = "A point is one device's median, and a thin line its 95% "
               "interval."});
}

}  // namespace boardbench::charts

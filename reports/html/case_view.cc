#include "reports/html/case_view.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/param_text.h"
#include "common/text.h"
#include "reports/board/board_text.h"
#include "reports/comparisons.h"
#include "reports/html/charts.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

// Past this many devices, rows leave out single rounds and phase times, and
// the case is folded, which keeps a fleet's page small and quick to open.
constexpr size_t kMostDevicesInFull = 16;
constexpr size_t kMostMetrics = 20;

// What the rows of a case have in common.
struct Layout {
  bool in_full = true;
  std::optional<LogAxis> axis;
  Seconds longest_cold{};
};

Layout LayOut(const Report& report, const std::vector<size_t>& order) {
  Layout layout{.in_full = report.devices.size() <= kMostDevicesInFull};
  std::vector<double> times;
  for (const size_t index : order) {
    const Result& result = report.results[index];
    if (!result.measurement) continue;
    const Estimate& time = result.measurement->time;
    times.push_back(time.value);
    if (time.interval) {
      times.insert(times.end(), {time.interval->low, time.interval->high});
    }
    if (layout.in_full) {
      times.insert(times.end(), result.round_medians.begin(),
                   result.round_medians.end());
    }
    layout.longest_cold = std::max(
        layout.longest_cold, result.measurement->cold.value_or(Seconds(0)));
  }
  if (!times.empty()) layout.axis.emplace(times);
  return layout;
}

void AddStanding(const Report& report, size_t index, View& row) {
  const Result& result = report.results[index];
  if (result.status != v1::CASE_OK) {
    row.Text("status", StatusName(result.status));
  } else if (const auto& comparison = result.against_fastest) {
    row.Text("ratio", RatioText(*comparison))
        .Text("ratio_interval", RatioIntervalText(*comparison));
  } else if (!IsRanked(report, index)) {
    row.Text("ratio", "other inputs");
  } else {
    const Outcome outcome = OutcomeOf(report, report.cases[result.case_index]);
    row.Text(outcome == Outcome::kWon ? "winner" : "ratio",
             FirstPlaceText(outcome));
  }
}

View TimeRow(const Report& report, size_t index, const Layout& layout) {
  const Result& result = report.results[index];
  View row;
  row.Text("device", result.device);
  AddStanding(report, index, row);
  if (!result.rounds.empty()) {
    row.Text("rounds", absl::StrCat(result.rounds.size()));
  }
  if (const auto& comparison = result.against_group) {
    row.Text("variant", RatioText(*comparison))
        .Text("variant_interval", RatioIntervalText(*comparison));
  }
  if (const auto& measured = result.measurement) {
    row.Text("median", FormatTime(Seconds(measured->time.value)))
        .Text("interval", TimeIntervalText(measured->time))
        .Text("rate", RatesText(*measured))
        .Markup("chart",
                IntervalChart(
                    *layout.axis, measured->time,
                    std::span(result.round_medians)
                        .first(layout.in_full ? result.rounds.size() : 0)));
  }
  return row;
}

std::string RanWith(const Measurement& measured) {
  std::vector<std::string> items;
  for (const auto& [name, value] : measured.details) {
    items.push_back(absl::StrCat(name, "=", value));
  }
  if (measured.batch > 1)
    items.push_back(absl::StrCat("batch=", measured.batch));
  return absl::StrJoin(items, " ");
}

View PhaseView(const Phase& phase) {
  View view;
  view.Text("phase", phase.name).Text("colour", PhaseClass(phase));
  return view;
}

View ColdRow(const Result& result, const Layout& layout) {
  const Measurement& measured = *result.measurement;
  View row;
  row.Text("device", result.device).Text("ran_with", RanWith(measured));
  if (measured.cold) {
    row.Text("cold", FormatTime(*measured.cold))
        .Markup("chart", PhaseChart(measured.phases, layout.longest_cold));
  }
  if (measured.inputs) row.Text("inputs", FormatTime(*measured.inputs));
  if (measured.peak_memory_bytes) {
    row.Text("memory", FormatBytes(*measured.peak_memory_bytes));
  }
  if (!layout.in_full) return row;
  row.Text("state", absl::StrJoin(BoardStateTexts(result), " · "));
  std::vector<View> phases;
  for (const Phase& phase : measured.phases) {
    phases.push_back(PhaseView(phase).Text("time", FormatTime(phase.time)));
  }
  row.List("phases", std::move(phases));
  return row;
}

std::string Description(const v1::Case& spec) {
  std::set<std::string> params;
  for (const auto& [name, value] : spec.params().fields()) {
    params.insert(absl::StrCat(name, "=", ParamText(value)));
  }
  return absl::StrCat(spec.workload(), " on ", spec.backend(),
                      params.empty() ? "" : " · ", absl::StrJoin(params, " "));
}

// The columns that only some cases have.
void AddOptionalColumns(const Report& report, const std::vector<size_t>& order,
                        View& view) {
  const Result* baseline = nullptr;
  bool any_standing = report.devices.size() > 1;
  for (const size_t index : order) {
    const Result& result = report.results[index];
    if (result.against_group) {
      baseline = &report.results[result.against_group->baseline];
    }
    any_standing |= result.status != v1::CASE_OK;
  }
  if (any_standing) {
    view.Text("standing_title",
              report.devices.size() > 1 ? "Against the fastest" : "Status");
  }
  if (baseline != nullptr) {
    view.Text("baseline",
              DifferenceText(report.CaseOf(*baseline).label(),
                             report.CaseOf(report.results[order[0]]).label()));
  }
}

}  // namespace

View CaseView(const Report& report, size_t case_index) {
  const v1::Case& spec = report.cases[case_index].spec;
  const std::vector<size_t> order = RankedThenRest(report, case_index);
  const Layout layout = LayOut(report, order);

  std::vector<View> times;
  std::vector<View> colds;
  std::vector<View> metrics;
  std::map<std::string, View> legend;
  for (const size_t index : order) {
    const Result& result = report.results[index];
    times.push_back(TimeRow(report, index, layout));
    if (!result.measurement) continue;
    colds.push_back(ColdRow(result, layout));
    for (const Phase& phase : result.measurement->phases) {
      if (!layout.in_full) legend[PhaseClass(phase)] = PhaseView(phase);
    }
    const auto texts = MetricTexts(*result.measurement, kMostMetrics);
    if (texts.empty()) continue;
    metrics.emplace_back()
        .Text("device", result.device)
        .Text("values", absl::StrJoin(texts, "  "));
  }
  std::vector<View> keys;
  keys.reserve(legend.size());
  for (auto& [colour, key] : legend) keys.push_back(std::move(key));

  View view;
  view.Text("number", absl::StrCat(case_index + 1))
      .Text("label", spec.label())
      .Text("description", Description(spec))
      .Flag("open", layout.in_full)
      .Flag("has_rate", AnyHas(times, "rate"));
  view.List("times", std::move(times))
      .List("colds", std::move(colds))
      .List("legend", std::move(keys))
      .List("metrics", std::move(metrics));
  AddOptionalColumns(report, order, view);
  if (layout.axis) {
    view.Text("axis_left", FormatTime(Seconds(layout.axis->At(0))))
        .Text("axis_middle", FormatTime(Seconds(layout.axis->At(0.5))))
        .Text("axis_right", FormatTime(Seconds(layout.axis->At(1))));
  }
  return view;
}

}  // namespace boardbench

#include "reports/analysis/layers/gap.h"

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "reports/analysis/compare/score.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/layers/pairing.h"
#include "reports/analysis/layers/standouts.h"

namespace boardbench::layers {
namespace {

constexpr size_t kLeaders = 3;
// Among so few results, every pair is explained.
constexpr size_t kMostPairs = 6;

model::GapSide SideOf(const std::vector<const model::Layer*>& layers) {
  model::GapSide side{.layers = layers.size()};
  if (layers.empty()) return side;
  for (const model::Layer* layer : layers) {
    side.time += layer->time;
    if (layer->seen.time_s() > 0)
      side.spread +=
          layer->time * (layer->seen.spread_s() / layer->seen.time_s());
  }
  const model::Layer& main = *std::ranges::max(layers, {}, &model::Layer::time);
  side.ran_on = main.seen.ran_on();
  side.precision = main.seen.precision();
  side.waste = main.waste;
  return side;
}

model::GapRow RowOf(const LayerGroup& group) {
  const auto costliest = [](const std::vector<const model::Layer*>& side) {
    return &std::ranges::max(side, {}, &model::Layer::time)->seen;
  };
  const v1::Layer* main =
      costliest(group.ours.empty() ? group.theirs : group.ours);
  if (group.ours.size() > 1 && !group.theirs.empty() &&
      costliest(group.theirs)->kind() == v1::Layer::PARTITION)
    main = costliest(group.theirs);
  return {main->name(),   main->op(),         main->kind(),
          main->ran_on(), SideOf(group.ours), SideOf(group.theirs)};
}

// Each with the time by which it widens the gap.
std::vector<model::Culprit> FindCulprits(const std::vector<model::GapRow>& rows,
                                         const model::Layers& slower,
                                         const model::Layers& faster) {
  std::vector<model::Culprit> culprits = CulpritsOf(slower);
  for (model::Culprit& culprit : culprits) {
    Seconds shared{};
    Seconds theirs{};
    for (const model::GapRow& row : rows) {
      if (row.slower.waste == culprit.waste) {
        shared += row.faster.time;
        // Both sides have it, so it is not why they differ.
        if (row.faster.waste == culprit.waste ||
            (culprit.waste == model::Waste::kWiderType &&
             row.faster.precision == row.slower.precision))
          theirs += row.gap();
      } else if (row.slower.layers == 0 && row.faster.waste == culprit.waste) {
        theirs += row.faster.time;
      }
    }
    culprit.time -= shared + theirs;
  }
  const Seconds overhead = AcceleratorOverhead(slower);
  if (overhead > slower.total / 2 && faster.profile.asked_for() == "cpu")
    culprits.push_back({model::Waste::kOverhead, overhead});
  std::erase_if(culprits, [&](const model::Culprit& culprit) {
    return culprit.time < kShareOfGap * (slower.total - faster.total) ||
           culprit.time < kShareOfTime * slower.total;
  });
  std::ranges::stable_sort(culprits, std::greater<>(), &model::Culprit::time);
  return culprits;
}

bool IsAnotherFileOf(const v1::Case& fresh, const v1::Case& old) {
  return fresh.against_case_id() == old.id() &&
         fresh.task().model_sha256() != old.task().model_sha256();
}

}  // namespace

std::optional<model::LayerGap> GapBetween(const model::Layers& slower,
                                          const model::Layers& faster) {
  if (slower.list.empty() || faster.list.empty() ||
      slower.total <= faster.total)
    return std::nullopt;
  model::LayerGap found{{.gap = slower.total - faster.total}};
  Seconds matched{};
  for (const LayerGroup& group : PairLayers(slower, faster)) {
    const model::GapRow& row = found.rows.emplace_back(RowOf(group));
    if (row.slower.layers > 0) matched += row.faster.time;
  }
  found.rows.push_back(
      {.slower = {slower.unattributed}, .faster = {faster.unattributed}});
  std::ranges::stable_sort(found.rows, std::greater<>(), [](const auto& row) {
    return std::chrono::abs(row.gap());
  });
  model::GapSummary& summary = found.summary;
  summary.matched = matched >= (faster.total - faster.unattributed) / 2;
  if (summary.matched)
    summary.standouts = FindStandouts(found.rows, slower.total, faster.total);
  summary.culprits = FindCulprits(found.rows, slower, faster);
  if (summary.standouts.empty() && summary.culprits.empty() &&
      slower.total < kLayerLuck * faster.total)
    return found;
  for (const model::GapRow& row : found.rows) {
    if (summary.leaders.size() < kLeaders && row.gap() > Seconds(0))
      summary.leaders.push_back(row);
  }
  return found;
}

model::LayerGap WholeGap(const model::Report& report,
                         const model::ModelGap& found) {
  return GapBetween(LayersOf(report, found.result),
                    LayersOf(report, found.comparison.baseline))
      .value_or(model::LayerGap());
}

std::vector<model::ModelGap> FindModelGaps(const model::Report& report) {
  std::vector<model::ModelGap> gaps;
  std::set<std::pair<size_t, size_t>> seen;
  const auto add = [&](size_t result, std::optional<model::Comparison> with) {
    if (with && with->verdict == model::Verdict::kFaster) {
      with = {std::exchange(result, with->baseline),
              compare::Reciprocal(with->ratio), model::Verdict::kSlower};
    }
    if (!with || with->verdict != model::Verdict::kSlower ||
        report.MeasurementAt(result).load.contended() ||
        !seen.emplace(result, with->baseline).second)
      return;
    if (auto gap = GapBetween(LayersOf(report, result),
                              LayersOf(report, with->baseline)))
      gaps.push_back({result, *with, std::move(gap->summary)});
  };
  for (const model::ReportedTask& task : report.tasks) {
    for (const model::TaskRanking& ranking : task.rankings) {
      for (const model::JudgedPair& pair : ranking.rest)
        add(pair.result, pair.comparison);
    }
    for (const model::JudgedPair& pair : task.pairs) {
      if (task.pairs.size() <= kMostPairs) add(pair.result, pair.comparison);
    }
  }
  for (size_t i = 0; i < report.results.size(); ++i) {
    const auto& with = report.results[i].against_group;
    if (!with || !report.CaseAt(i).has_task()) continue;
    add(i, with);
    if (with->verdict == model::Verdict::kSlower ||
        !IsAnotherFileOf(report.CaseAt(i), report.CaseAt(with->baseline)))
      continue;
    // The gate has other evidence, and may fail what is a tie here.
    auto gap =
        GapBetween(LayersOf(report, i), LayersOf(report, with->baseline));
    if (gap && !gap->summary.standouts.empty())
      gaps.push_back({i, *with, std::move(gap->summary)});
  }
  return gaps;
}

}  // namespace boardbench::layers

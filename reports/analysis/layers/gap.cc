#include "reports/analysis/layers/gap.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "common/stats/interval.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/layers/pairing.h"

namespace boardbench::layers {
namespace {

constexpr size_t kLeaders = 3;
// Among so few results, every pair is explained.
constexpr size_t kMostPairs = 6;
// A layer's time moves by this much from one process to the next.
constexpr double kLayerLuck = 1.3;
// What is named must make this much of the gap, and of the slower time.
constexpr double kShareOfGap = 0.15;
constexpr double kShareOfTime = 0.04;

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
  const v1::Layer& main =
      std::ranges::max(group.ours.empty() ? group.theirs : group.ours, {},
                       &model::Layer::time)
          ->seen;
  return {main.name(), main.op(), main.kind(), SideOf(group.ours),
          SideOf(group.theirs)};
}

// How many times slower the middle layer is: what the board alone explains.
double UsualFactor(const std::vector<model::GapRow>& rows, Seconds faster) {
  std::vector<double> factors;
  for (const model::GapRow& row : rows) {
    if (row.slower.layers > 0 && row.faster.time > faster / 1000)
      factors.push_back(row.slower.time / row.faster.time);
  }
  return factors.size() < 3 ? 1 : std::max(1.0, stats::Median(factors));
}

// Marks those rows too.
std::vector<model::Standouts> FindStandouts(std::vector<model::GapRow>& rows,
                                            Seconds slower, Seconds faster) {
  const double usual = UsualFactor(rows, faster);
  const Seconds gap = slower - faster;
  std::map<std::pair<v1::Layer::Kind, std::string>, std::vector<model::GapRow*>>
      by_kind;
  for (model::GapRow& row : rows) {
    const Seconds expected = usual * row.faster.time;
    const bool has_own_word = row.kind == v1::Layer::OTHER ||
                              row.kind == v1::Layer::ACTIVATION ||
                              row.kind == v1::Layer::ELEMENTWISE;
    if (!row.is_unattributed() && row.gap() > gap / 100 &&
        row.slower.time > kLayerLuck * expected &&
        row.slower.time - expected > row.slower.spread + row.faster.spread)
      by_kind[{row.kind, has_own_word ? row.op : ""}].push_back(&row);
  }
  std::vector<model::Standouts> found;
  for (const auto& [kind, members] : by_kind) {
    model::Standouts group{.rows = members.size()};
    Seconds beyond_usual{};
    bool are_new = true;
    for (const model::GapRow* row : members) {
      group.gap += row->gap();
      group.fell_back += row->slower.waste == model::Waste::kFallback;
      beyond_usual += row->slower.time - usual * row->faster.time;
      are_new &= row->faster.layers == 0;
    }
    // Luck makes no new layers.
    if (group.gap < kShareOfGap * gap ||
        (!are_new && beyond_usual < kShareOfTime * slower))
      continue;
    for (model::GapRow* row : members) row->stands_out = true;
    group.first = *members.front();
    found.push_back(std::move(group));
  }
  std::ranges::stable_sort(found, std::greater<>(), &model::Standouts::gap);
  return found;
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
    if (report.CaseAt(i).has_task()) add(i, report.results[i].against_group);
  }
  return gaps;
}

}  // namespace boardbench::layers

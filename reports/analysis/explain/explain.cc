#include "reports/analysis/explain/explain.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "reports/analysis/explain/bound.h"
#include "reports/analysis/explain/break_even.h"
#include "reports/analysis/explain/crossover.h"
#include "reports/analysis/explain/gpu_pair.h"
#include "reports/analysis/explain/tokens.h"
#include "reports/analysis/layers/gap.h"
#include "reports/analysis/measure/measurement.h"

namespace boardbench::explain {
namespace {

constexpr size_t kMostHeadlines = 7;

// What a finding tells, from the most surprising to the least.
enum class News {
  // The user asked for just this.
  kScriptOnGpu,
  kTokenTrap,
  kTokenCeiling,
  kDepthCost,
  kAcceleratorLost,
  kAcceleratorLostOnce,
  kAcceleratorCrosses,
  kAcceleratorRepays,
  kAcceleratorWaits,
  kLayersLost,
  kThreadsLost,
  kCrosses,
  kAcceleratorNeverCrosses,
  kRepays,
  kDeviceLost,
  kModelLostEvenly,
  kMostlyNotTheWork,
  kAtLimit,
  kNeverCrosses,
  // Never a headline.
  kRoutine,
};

struct Rank {
  News news = News::kRoutine;
  // Orders findings with the same news: the higher, the sooner.
  double interest = 0;
  // Findings about one case that share this say the same of their devices.
  std::vector<double> gist;
  // A case that stands alone was asked for, so it precedes a sweep's points.
  bool swept = false;
};

struct Ranked {
  model::Finding finding;
  Rank rank;
  // Settles ties.
  size_t arrival = 0;
};

// Of a comparison or a repayment that may be absent.
template <typename Judged>
double VerdictGist(const Judged& judged) {
  return judged ? static_cast<double>(judged->verdict) : -1;
}

// Who leads, and between which sizes that changes.
void AddToGist(const model::Race& race, std::vector<double>& gist) {
  gist.push_back(static_cast<double>(race.leads.size()));
  for (size_t i = 0; i < race.leads.size(); ++i) {
    gist.push_back(static_cast<double>(race.leads[i].verdict));
    if (i > 0)
      gist.insert(gist.end(), {race.leads[i - 1].to, race.leads[i].from});
  }
}

bool Lost(const model::Bound& bound) {
  constexpr double kNoticeable = 1.1;
  return bound.rival && bound.rival->verdict == model::Verdict::kSlower &&
         bound.rival->ratio.value >= kNoticeable;
}

News SteadyNews(const model::Report& report, const model::Bound& bound,
                bool swept) {
  const model::Cause cause = bound.cause();
  const bool lost_here =
      Lost(bound) &&
      report.DeviceOf(bound.result) == report.DeviceOf(bound.rival->baseline);
  if (measure::IsAccelerated(report.MeasurementAt(bound.result))) {
    // That it loses at a sweep's small end is the crossover's news.
    if (lost_here && !swept) return News::kAcceleratorLost;
    if (lost_here || cause == model::Cause::kLaunches ||
        cause == model::Cause::kTransfers) {
      return News::kAcceleratorWaits;
    }
  }
  if (lost_here && cause == model::Cause::kThreads) return News::kThreadsLost;
  if (Lost(bound) && !lost_here && bound.limit) return News::kDeviceLost;
  return (cause == model::Cause::kMemory || cause == model::Cause::kCompute) &&
                 bound.doubts.empty()
             ? News::kAtLimit
             : News::kRoutine;
}

News OneOffNews(const model::Report& report, const model::Bound& bound,
                bool swept) {
  const model::Measurement& measured = report.MeasurementAt(bound.result);
  if (Seconds(measured.time.value) > bound.total / 2) return News::kRoutine;
  return measure::IsAccelerated(measured) && !swept ? News::kAcceleratorLostOnce
                                                    : News::kMostlyNotTheWork;
}

Rank RankOf(const model::Report& report, const model::Bound& bound,
            bool swept) {
  const News news = bound.timing == model::Timing::kSteady
                        ? SteadyNews(report, bound, swept)
                        : OneOffNews(report, bound, swept);
  // The longer case is more like real work.
  double interest = bound.total.count();
  if (news == News::kThreadsLost || news == News::kDeviceLost) {
    interest = bound.rival->ratio.value;
  } else if (news == News::kAcceleratorLostOnce) {
    interest /= report.MeasurementAt(bound.result).time.value;
  }
  return {
      news,
      interest,
      {static_cast<double>(bound.timing), static_cast<double>(bound.cause()),
       VerdictGist(bound.rival), VerdictGist(bound.cure)},
      swept};
}

Rank RankOf(const model::Report& report, const model::Crossover& crossover,
            bool /*swept*/) {
  const std::vector<model::Lead>& leads = crossover.steady.leads;
  if (leads.empty()) return {};
  const model::RacePoint& last = crossover.steady.points.back();
  const bool across = IsAcrossDevices(report, crossover);
  const bool accelerated =
      !across && measure::IsAccelerated(report.MeasurementAt(last.result));
  const News crosses = accelerated ? News::kAcceleratorCrosses : News::kCrosses;
  const News never =
      accelerated ? News::kAcceleratorNeverCrosses : News::kNeverCrosses;
  Rank rank{leads.size() > 1 ? crosses : never,
            1 / last.comparison.ratio.value,
            {across ? -1.0 : static_cast<double>(crossover.sweep)}};
  AddToGist(crossover.steady, rank.gist);
  if (crossover.with_transfers) AddToGist(*crossover.with_transfers, rank.gist);
  return rank;
}

Rank RankOf(const model::Report& report, const model::BreakEven& pair,
            bool swept) {
  if (!pair.steady.runs) return {};
  return {measure::IsAccelerated(report.MeasurementAt(pair.result))
              ? News::kAcceleratorRepays
              : News::kRepays,
          -*pair.steady.runs,
          {static_cast<double>(pair.steady.verdict),
           VerdictGist(pair.with_transfers)},
          swept};
}

Rank RankOf(const model::Report& /*report*/, const model::GpuPair& pair,
            bool swept) {
  return {News::kScriptOnGpu,
          pair.comparison.ratio.value,
          {static_cast<double>(pair.comparison.verdict),
           static_cast<double>(pair.use),
           pair.likely_cause ? static_cast<double>(*pair.likely_cause) : -1},
          swept};
}

Rank RankOf(const model::Report& report, const model::ModelGap& gap,
            bool /*swept*/) {
  constexpr double kNoticeable = 1.1;
  const model::GapSummary& summary = gap.summary;
  // The user asked for just this pair.
  const bool is_new_against_old = report.CaseAt(gap.result).against_case_id() ==
                                  report.CaseAt(gap.comparison.baseline).id();
  const bool is_named = !summary.standouts.empty() || !summary.culprits.empty();
  return {
      is_named                                    ? News::kLayersLost
      : gap.comparison.ratio.value >= kNoticeable ? News::kModelLostEvenly
                                                  : News::kRoutine,
      is_new_against_old ? HUGE_VAL : gap.comparison.ratio.value,
      {static_cast<double>(report.results[gap.comparison.baseline].case_index),
       summary.standouts.empty()
           ? -1.0
           : static_cast<double>(summary.standouts.front().first.kind),
       summary.culprits.empty()
           ? -1
           : static_cast<double>(summary.culprits.front().waste)}};
}

Rank RankOf(const model::Report& /*report*/, const model::TokenTrap& trap,
            bool /*swept*/) {
  const auto kind = static_cast<double>(trap.kind);
  return {News::kTokenTrap, -kind, {kind}};
}

Rank RankOf(const model::Report& report, const model::TokenCeiling& ceiling,
            bool /*swept*/) {
  return {News::kTokenCeiling,
          1 / report.MeasurementAt(ceiling.result).time.value,
          {static_cast<double>(ceiling.reach)}};
}

Rank RankOf(const model::Report& /*report*/, const model::DepthCost& cost,
            bool /*swept*/) {
  return {News::kDepthCost,
          cost.slower.ratio.value,
          {cost.bytes_explain ? 1.0 : 0.0}};
}

// The first of those that say the same of their devices speaks for them all.
void MarkRepeats(const model::Report& report, std::deque<Ranked>& found) {
  using Claim = std::tuple<News, size_t, size_t, std::vector<double>>;
  std::map<Claim, std::pair<size_t, std::set<size_t>>> told;
  for (size_t i = 0; i < found.size(); ++i) {
    const size_t subject = SubjectOf(found[i].finding);
    auto& [first, results] =
        told.try_emplace(
                {found[i].rank.news, found[i].finding.figures.index(),
                 report.results[subject].case_index, found[i].rank.gist},
                i, std::set<size_t>())
            .first->second;
    found[i].finding.repeats = results.insert(subject).second && first != i;
    found[first].finding.alike = results.size() - 1;
  }
}

// Findings with the same news get one headline for each topic.
std::string TopicOf(const model::Report& report, const model::Finding& finding,
                    const Rank& rank) {
  const v1::Case& spec = report.CaseAt(SubjectOf(finding));
  std::string gist = absl::StrJoin(rank.gist, " ");
  switch (rank.news) {
    // Each script or model has its own story, and so has a device where it went
    // otherwise.
    case News::kScriptOnGpu:
      return spec.name() + gist;
    case News::kLayersLost:
      return spec.id();
    case News::kTokenCeiling:
      return std::get<model::TokenCeiling>(finding.figures).limit
                 ? spec.task().name() + gist
                 : gist;
    case News::kTokenTrap:
    case News::kDepthCost:
      return gist;
    case News::kAcceleratorLost:
    case News::kAcceleratorCrosses:
    case News::kCrosses:
    case News::kAtLimit:
      return spec.workload();
    default:
      return "";
  }
}

// The surprises get a headline for each workload, and lesser news one in all.
void PickHeadlines(const model::Report& report, std::deque<Ranked>& found) {
  std::set<std::pair<News, std::string>> told;
  for (size_t i = 0; i < found.size() && told.size() < kMostHeadlines; ++i) {
    const News news = found[i].rank.news;
    if (news == News::kRoutine) break;
    const size_t subject = SubjectOf(found[i].finding);
    const std::string& workload = report.CaseAt(subject).workload();
    const bool repeats = news == News::kAcceleratorWaits &&
                         told.contains({News::kAcceleratorLost, workload});
    found[i].finding.headline =
        !repeats && !found[i].finding.repeats &&
        told.emplace(news, TopicOf(report, found[i].finding, found[i].rank))
            .second;
  }
}

}  // namespace

// A fleet has tens of thousands, so each list gives its room to the next.
std::deque<model::Finding> Explain(const model::Report& report) {
  const compare::Variants variants(report);
  const std::vector<bool> swept = SweptCases(report);
  std::deque<Ranked> found;
  const auto add_one = [&]<typename Figures>(Figures figures) {
    model::Finding finding{std::move(figures)};
    Rank rank = RankOf(report, std::get<Figures>(finding.figures),
                       swept[report.results[SubjectOf(finding)].case_index]);
    found.push_back({std::move(finding), std::move(rank), found.size()});
  };
  const auto add = [&](auto list) {
    for (auto& figures : list) add_one(std::move(figures));
  };
  for (std::deque<model::Bound> bounds = FindBounds(report, variants);
       !bounds.empty(); bounds.pop_front())
    add_one(std::move(bounds.front()));
  add(FindGpuPairs(report));
  add(layers::FindModelGaps(report));
  add(FindCrossovers(report));
  add(FindBreakEvens(report, variants));
  add(FindTraps(report));
  add(FindCeilings(report));
  add(FindDepthCosts(report));
  std::sort(found.begin(), found.end(), [](const Ranked& a, const Ranked& b) {
    return std::tie(a.rank.news, a.rank.swept, b.rank.interest, a.arrival) <
           std::tie(b.rank.news, b.rank.swept, a.rank.interest, b.arrival);
  });
  MarkRepeats(report, found);
  PickHeadlines(report, found);

  std::deque<model::Finding> findings;
  for (size_t headlines = 0; !found.empty(); found.pop_front()) {
    model::Finding& finding = found.front().finding;
    findings.insert(
        finding.headline ? findings.begin() + headlines++ : findings.end(),
        std::move(finding));
  }
  return findings;
}

size_t SubjectOf(const model::Finding& finding) {
  return std::visit(
      []<typename Figures>(const Figures& figures) -> size_t {
        if constexpr (std::is_same_v<Figures, model::GpuPair>) {
          return figures.gpu.result;
        } else if constexpr (std::is_same_v<Figures, model::Crossover>) {
          return figures.steady.points.back().result;
        } else {
          return figures.result;
        }
      },
      finding.figures);
}

std::vector<const model::Bound*> SteadyBounds(const model::Report& report) {
  std::vector<const model::Bound*> bounds(report.results.size());
  for (const model::Finding& finding : report.findings) {
    const auto* bound = std::get_if<model::Bound>(&finding.figures);
    if (bound != nullptr && bound->timing == model::Timing::kSteady) {
      bounds[bound->result] = bound;
    }
  }
  return bounds;
}

std::vector<bool> SweptCases(const model::Report& report) {
  std::vector<bool> swept(report.cases.size());
  for (const model::SizeSweep& sweep : report.sweeps) {
    for (const model::SizeSweep::Series& series : sweep.series) {
      for (const auto& [size, case_index] : series) swept[case_index] = true;
    }
  }
  return swept;
}

bool IsAcrossDevices(const model::Report& report,
                     const model::Crossover& crossover) {
  const model::RacePoint& point = crossover.steady.points.front();
  return report.DeviceOf(point.result) !=
         report.DeviceOf(point.comparison.baseline);
}

}  // namespace boardbench::explain

#include "reports/analysis/compare/comparisons.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/stats/paired_change.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/compare/luck.h"

namespace boardbench::compare {
namespace {

void RankDevices(size_t case_index, model::Report& report) {
  model::ReportedCase& reported = report.cases[case_index];
  absl::flat_hash_map<std::string, size_t> counts;
  size_t most = 0;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const size_t index = report.IndexOf(device, case_index);
    if (!IsComparable(report.results[index])) continue;
    const std::string& digest = report.MeasurementAt(index).input_digest;
    if (++counts[digest] <= most) continue;
    most = counts[digest];
    reported.input_digest = digest;
  }
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const size_t index = report.IndexOf(device, case_index);
    if (HadUsualInputs(report, index) && !HasOwnLoad(report.results[index]))
      reported.ranking.push_back(index);
  }
  std::ranges::stable_sort(reported.ranking, {}, [&](size_t index) {
    return report.MeasurementAt(index).time.value;
  });
}

// Each round's time, by the stopwatch that `timing` names.
std::vector<double> TimesBy(const model::Result& result, model::Timing timing) {
  if (timing == model::Timing::kSteady) return result.round_medians;
  std::vector<double> times;
  times.reserve(result.round_times.size());
  for (const model::RoundTimes& round : result.round_times) {
    times.push_back(timing == model::Timing::kWithTransfers
                        ? round.with_transfers_s
                    : timing == model::Timing::kCold ? round.cold_s
                                                     : round.one_off_s);
  }
  return times;
}

std::vector<uint32_t> BlocksOf(const model::Result& result) {
  std::vector<uint32_t> blocks(result.round_times.size());
  std::ranges::transform(result.round_times, blocks.begin(),
                         &model::RoundTimes::block);
  return blocks;
}

// Absent if the two share no block.
std::optional<stats::Estimate> RatioByBlock(const model::Result& result,
                                            const model::Result& baseline,
                                            model::Timing timing) {
  const std::vector<double> times = TimesBy(result, timing);
  const std::vector<double> baseline_times = TimesBy(baseline, timing);
  std::vector<double> numerator;
  std::vector<double> denominator;
  for (const auto& [ours, theirs] :
       MatchBlocks(BlocksOf(result), BlocksOf(baseline))) {
    numerator.push_back(times[ours]);
    denominator.push_back(baseline_times[theirs]);
  }
  if (numerator.empty()) return std::nullopt;
  return stats::EstimatePairedRatio(numerator, denominator);
}

// A gated pair ran until the gate could tell, and only the gate's interval
// allows for that. With another, the report might call a regression a tie.
stats::Estimate RatioAsGated(const model::Result& fresh,
                             const model::Result& old,
                             const v1::Question& question) {
  stats::Evidence before;
  stats::Evidence after;
  for (const auto& [ours, theirs] :
       MatchBlocks(BlocksOf(fresh), BlocksOf(old))) {
    after.rounds.push_back(fresh.round_medians[ours]);
    after.cpu_s.push_back(fresh.round_times[ours].cpu_s);
    before.rounds.push_back(old.round_medians[theirs]);
    before.cpu_s.push_back(old.round_times[theirs].cpu_s);
  }
  const double chance =
      stats::kFalseAlarms / std::max(question.comparisons(), 1U);
  return stats::PairedTimeChange(before, after, chance).ratio;
}

// A suite that sets a new variant against an old one asks for their ratio.
bool MayHaveRatio(const model::Report& report, size_t index, size_t baseline) {
  const std::string& group = report.CaseAt(index).group();
  const bool asked_for = group == report.CaseAt(baseline).group() &&
                         (!report.CaseAt(index).against_case_id().empty() ||
                          !report.CaseAt(baseline).against_case_id().empty());
  return asked_for || JudgeFairness(report, index, baseline).kind !=
                          model::FairnessKind::kNotComparable;
}

// Cases of the report, each with the one that it is compared with in this run.
std::vector<std::pair<size_t, size_t>> VariantsOf(
    const model::ReportedRun& run) {
  absl::flat_hash_map<std::string, size_t> by_id;
  absl::flat_hash_map<std::string, size_t> first_of_group;
  std::vector<std::pair<size_t, size_t>> variants;
  for (size_t i = 0; i < run.cases.size(); ++i) {
    const v1::Case& spec = run.plan.job().cases(static_cast<int>(i));
    by_id.emplace(spec.id(), run.cases[i]);
    if (spec.group().empty()) continue;
    size_t base =
        first_of_group.emplace(spec.group(), run.cases[i]).first->second;
    if (const auto old = by_id.find(spec.against_case_id());
        old != by_id.end()) {
      base = old->second;
    }
    if (base != run.cases[i]) variants.emplace_back(run.cases[i], base);
  }
  return variants;
}

}  // namespace

model::Comparison Judge(size_t baseline, const stats::Estimate& ratio) {
  model::Verdict verdict = model::Verdict::kInconclusive;
  if (ratio.interval) {
    verdict = ratio.interval->Contains(1) ? model::Verdict::kTie
              : ratio.value < 1           ? model::Verdict::kFaster
                                          : model::Verdict::kSlower;
  }
  return {baseline, ratio, verdict};
}

bool IsDisputed(const model::Result& result) {
  return result.measurement && result.measurement->language &&
         result.measurement->language->dispute;
}

bool IsComparable(const model::Result& result) {
  return result.status == v1::CASE_OK && !IsDisputed(result) &&
         !result.measurement->inputs_vary &&
         !result.measurement->known_caveats.made_up_input;
}

bool HadUsualInputs(const model::Report& report, size_t index) {
  const model::Result& result = report.results[index];
  return IsComparable(result) &&
         result.measurement->input_digest ==
             report.cases[result.case_index].input_digest;
}

bool HasOwnLoad(const model::Result& result) {
  return result.measurement && (result.measurement->load.drops_frames() ||
                                result.measurement->load.max_streams);
}

stats::Estimate TimeOf(const model::Result& result, model::Timing timing) {
  return timing == model::Timing::kSteady
             ? result.measurement->time
             : stats::EstimateMedian(TimesBy(result, timing));
}

std::vector<std::pair<size_t, size_t>> MatchBlocks(
    const std::vector<uint32_t>& ours, const std::vector<uint32_t>& theirs) {
  absl::flat_hash_map<uint32_t, size_t> partners;
  for (size_t i = 0; i < theirs.size(); ++i) partners[theirs[i]] = i;
  std::vector<std::pair<size_t, size_t>> matches;
  for (size_t i = 0; i < ours.size(); ++i) {
    if (const auto partner = partners.extract(ours[i]))
      matches.emplace_back(i, partner.mapped());
  }
  return matches;
}

std::optional<model::Comparison> Compare(const model::Report& report,
                                         size_t index, size_t baseline,
                                         model::Timing timing) {
  const model::Result& ours = report.results[index];
  const model::Result& theirs = report.results[baseline];
  if (!IsComparable(ours) || !IsComparable(theirs)) return std::nullopt;
  if (report.DeviceOf(index) == report.DeviceOf(baseline)) {
    const bool has_model =
        report.CaseAt(index).has_task() || report.CaseAt(baseline).has_task();
    if (has_model && !MayHaveRatio(report, index, baseline))
      return std::nullopt;
    auto ratio = RatioByBlock(ours, theirs, timing);
    const v1::Case& spec = report.CaseAt(index);
    if (ratio && timing == model::Timing::kSteady &&
        spec.settings().has_question() &&
        spec.against_case_id() == report.CaseAt(baseline).id())
      ratio = RatioAsGated(ours, theirs, spec.settings().question());
    return ratio ? std::optional(Judge(baseline, *ratio)) : std::nullopt;
  }
  if (ours.measurement->input_digest != theirs.measurement->input_digest ||
      HasOwnLoad(ours) || HasOwnLoad(theirs)) {
    return std::nullopt;
  }
  const auto standing = [&](const model::Result& result) {
    return timing == model::Timing::kSteady ? result.measurement->standing
                                            : TimeOf(result, timing);
  };
  return Judge(baseline,
               stats::EstimateUnpairedRatio(standing(ours), standing(theirs)));
}

void CompareDevices(model::Report& report) {
  for (size_t i = 0; i < report.cases.size(); ++i) {
    RankDevices(i, report);
    const std::vector<size_t>& ranking = report.cases[i].ranking;
    for (size_t place = 1; place < ranking.size(); ++place) {
      report.results[ranking[place]].against_fastest =
          Compare(report, ranking[place], ranking[0]);
    }
  }
}

void CompareWithinGroups(model::Report& report) {
  std::vector<std::vector<std::pair<size_t, size_t>>> variants;
  variants.reserve(report.runs.size());
  for (const model::ReportedRun& run : report.runs)
    variants.push_back(VariantsOf(run));
  for (size_t device = 0; device < report.devices.size(); ++device) {
    for (const auto& [variant, base] : variants[report.devices[device].run]) {
      const size_t index = report.IndexOf(device, variant);
      const size_t baseline = report.IndexOf(device, base);
      const auto comparison = Compare(report, index, baseline);
      if (comparison && MayHaveRatio(report, index, baseline) &&
          !HasOwnLoad(report.results[index]) &&
          !HasOwnLoad(report.results[baseline])) {
        report.results[index].against_group = comparison;
      }
    }
  }
}

std::vector<size_t> RankedThenRest(const model::Report& report,
                                   size_t case_index) {
  std::vector<size_t> order = report.cases[case_index].ranking;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const size_t index = report.IndexOf(device, case_index);
    if (!IsRanked(report, index) && !report.results[index].backend_missing) {
      order.push_back(index);
    }
  }
  return order;
}

bool IsRanked(const model::Report& report, size_t index) {
  const model::Result& result = report.results[index];
  const std::vector<size_t>& ranking = report.cases[result.case_index].ranking;
  return result.against_fastest || (!ranking.empty() && ranking[0] == index);
}

model::Outcome OutcomeOf(const model::Report& report,
                         const model::ReportedCase& reported) {
  if (reported.ranking.empty()) return model::Outcome::kNoResult;
  if (reported.ranking.size() == 1) return model::Outcome::kUnopposed;
  model::Outcome outcome = model::Outcome::kWon;
  for (size_t place = 1; place < reported.ranking.size(); ++place) {
    const model::Verdict verdict =
        report.results[reported.ranking[place]].against_fastest->verdict;
    if (verdict == model::Verdict::kInconclusive)
      return model::Outcome::kInconclusive;
    if (verdict == model::Verdict::kTie) outcome = model::Outcome::kTied;
  }
  return outcome;
}

void CompareEnergy(model::Report& report) {
  for (const model::ReportedCase& reported : report.cases) {
    const auto energy_of = [&](size_t index) -> model::Rare<model::Energy>& {
      return report.results[index].measurement->board.energy;
    };
    std::map<std::string, size_t> least_by_scope;
    for (const size_t index : reported.ranking) {
      if (!energy_of(index)) continue;
      size_t& least =
          least_by_scope.try_emplace(energy_of(index)->source.scope(), index)
              .first->second;
      if (energy_of(index)->joules.value < energy_of(least)->joules.value)
        least = index;
    }
    for (const size_t index : reported.ranking) {
      if (!energy_of(index)) continue;
      const size_t least = least_by_scope.at(energy_of(index)->source.scope());
      if (least == index) continue;
      energy_of(index)->against_least = Judge(
          least, Widened(stats::EstimateUnpairedRatio(energy_of(index)->joules,
                                                      energy_of(least)->joules),
                         report.widening));
    }
  }
}

}  // namespace boardbench::compare

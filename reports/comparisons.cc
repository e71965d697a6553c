#include "reports/comparisons.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace boardbench {
namespace {

bool IsComparable(const Result& result) {
  return result.status == v1::CASE_OK && !result.measurement->inputs_vary;
}

Comparison Judge(size_t baseline, const Estimate& ratio) {
  Verdict verdict = Verdict::kInconclusive;
  if (ratio.interval) {
    verdict = ratio.interval->Contains(1) ? Verdict::kTie
              : ratio.value < 1           ? Verdict::kFaster
                                          : Verdict::kSlower;
  }
  return {baseline, ratio, verdict};
}

std::vector<size_t> RankDevices(const Report& report, size_t case_index) {
  absl::flat_hash_map<std::string, std::vector<size_t>> by_digest;
  std::string commonest;
  size_t most = 0;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const size_t index = report.IndexOf(device, case_index);
    if (!IsComparable(report.results[index])) continue;
    const std::string& digest = report.results[index].measurement->input_digest;
    std::vector<size_t>& alike = by_digest[digest];
    alike.push_back(index);
    if (alike.size() > most) {
      most = alike.size();
      commonest = digest;
    }
  }
  std::vector<size_t> ranking = by_digest[commonest];
  std::stable_sort(ranking.begin(), ranking.end(), [&](size_t a, size_t b) {
    return report.results[a].measurement->time.value <
           report.results[b].measurement->time.value;
  });
  return ranking;
}

// Absent if the two share no block.
std::optional<Estimate> RatioByBlock(const Result& result,
                                     const Result& baseline) {
  absl::flat_hash_map<uint32_t, double> partners;
  for (size_t i = 0; i < baseline.rounds.size(); ++i) {
    partners[baseline.rounds[i].block()] = baseline.round_medians[i];
  }
  std::vector<double> numerator;
  std::vector<double> denominator;
  for (size_t i = 0; i < result.rounds.size(); ++i) {
    if (const auto partner = partners.extract(result.rounds[i].block())) {
      numerator.push_back(result.round_medians[i]);
      denominator.push_back(partner.mapped());
    }
  }
  if (numerator.empty()) return std::nullopt;
  return EstimatePairedRatio(numerator, denominator);
}

}  // namespace

void CompareDevices(Report& report) {
  for (size_t i = 0; i < report.cases.size(); ++i) {
    std::vector<size_t>& ranking = report.cases[i].ranking;
    ranking = RankDevices(report, i);
    for (size_t place = 1; place < ranking.size(); ++place) {
      Result& result = report.results[ranking[place]];
      result.against_fastest = Judge(
          ranking[0],
          EstimateUnpairedRatio(result.measurement->time,
                                report.results[ranking[0]].measurement->time));
    }
  }
}

void CompareWithinGroups(Report& report) {
  absl::flat_hash_map<std::string, size_t> first_cases;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const std::string& group = report.cases[i].spec.group();
    if (group.empty()) continue;
    const size_t first = first_cases.emplace(group, i).first->second;
    if (first == i) continue;
    for (size_t device = 0; device < report.devices.size(); ++device) {
      Result& result = report.results[report.IndexOf(device, i)];
      const size_t baseline = report.IndexOf(device, first);
      if (!IsComparable(result) || !IsComparable(report.results[baseline])) {
        continue;
      }
      if (const auto ratio = RatioByBlock(result, report.results[baseline])) {
        result.against_group = Judge(baseline, *ratio);
      }
    }
  }
}

std::vector<size_t> RankedThenRest(const Report& report, size_t case_index) {
  std::vector<size_t> order = report.cases[case_index].ranking;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const size_t index = report.IndexOf(device, case_index);
    if (!IsRanked(report, index)) order.push_back(index);
  }
  return order;
}

bool IsRanked(const Report& report, size_t index) {
  const Result& result = report.results[index];
  const std::vector<size_t>& ranking = report.cases[result.case_index].ranking;
  return result.against_fastest || (!ranking.empty() && ranking[0] == index);
}

Outcome OutcomeOf(const Report& report, const ReportedCase& reported) {
  if (reported.ranking.empty()) return Outcome::kNoResult;
  if (reported.ranking.size() == 1) return Outcome::kUnopposed;
  Outcome outcome = Outcome::kWon;
  for (size_t place = 1; place < reported.ranking.size(); ++place) {
    const Verdict verdict =
        report.results[reported.ranking[place]].against_fastest->verdict;
    if (verdict == Verdict::kInconclusive) return Outcome::kInconclusive;
    if (verdict == Verdict::kTie) outcome = Outcome::kTied;
  }
  return outcome;
}

}  // namespace boardbench

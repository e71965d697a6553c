#include "reports/analysis/compare/tasks.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::compare {
namespace {

// Pairs grow with the square of this.
constexpr size_t kMostPaired = 16;

// A model that stands for a native workload joins that workload's cases.
std::vector<model::ReportedTask> GatherCases(const model::Report& report) {
  std::map<std::string, std::string> workload_by_task;
  for (const model::ReportedCase& reported : report.cases) {
    if (!reported.spec.has_task())
      workload_by_task[measure::NativeTaskName(reported.spec)] =
          reported.spec.workload();
  }
  std::vector<model::ReportedTask> tasks;
  std::map<std::pair<bool, std::string>, size_t> places;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    std::string name = spec.has_task() ? spec.task().name() : spec.workload();
    const auto native = workload_by_task.find(name);
    const bool is_native = !spec.has_task() || native != workload_by_task.end();
    if (spec.has_task() && is_native) name = native->second;
    const auto [place, is_new] =
        places.try_emplace({is_native, name}, tasks.size());
    if (is_new) tasks.push_back({.name = name});
    tasks[place->second].cases.push_back(i);
  }
  return tasks;
}

std::vector<size_t> ResultsByTime(const model::Report& report,
                                  const model::ReportedTask& task) {
  std::vector<size_t> results;
  for (const size_t case_index : task.cases) {
    for (size_t device = 0; device < report.devices.size(); ++device) {
      const size_t index = report.IndexOf(device, case_index);
      if (report.results[index].status == v1::CASE_OK &&
          !HasOwnLoad(report.results[index]) &&
          !IsDisputed(report.results[index]))
        results.push_back(index);
    }
  }
  std::stable_sort(results.begin(), results.end(), [&](size_t a, size_t b) {
    return report.MeasurementAt(a).time.value <
           report.MeasurementAt(b).time.value;
  });
  return results;
}

// Native results of one precision have their cases' own rankings already.
bool NeedsVerdicts(const model::Report& report,
                   const std::vector<size_t>& results) {
  std::set<std::string> precisions;
  for (const size_t result : results) {
    if (report.CaseAt(result).has_task()) return results.size() > 1;
    precisions.insert(measure::PrecisionOf(report.CaseAt(result)));
  }
  return precisions.size() > 1;
}

// Being comparable is not transitive: a file of unknown network is comparable
// with two networks that differ. So a newcomer must suit every case present.
class RankingBuilder {
 public:
  RankingBuilder(const model::Report& report, size_t fastest)
      : report_(report),
        ranking_{measure::WorkText(report.CaseAt(fastest),
                                   report.MeasurementAt(fastest).no_classes),
                 fastest} {
    one_of_each_case_[report.results[fastest].case_index] = fastest;
  }

  bool TryToAdd(size_t result) {
    for (const auto& [case_index, member] : one_of_each_case_) {
      if (JudgeFairness(report_, result, member).kind ==
          model::FairnessKind::kNotComparable)
        return false;
    }
    one_of_each_case_.try_emplace(report_.results[result].case_index, result);
    ranking_.rest.push_back(JudgePair(report_, result, ranking_.fastest));
    if (!report_.CaseAt(result).has_task())
      ranking_.work = measure::WorkText(report_.CaseAt(result));
    return true;
  }

  model::TaskRanking Take() { return std::move(ranking_); }

 private:
  const model::Report& report_;
  model::TaskRanking ranking_;
  std::map<size_t, size_t> one_of_each_case_;
};

std::vector<model::TaskRanking> Rank(const model::Report& report,
                                     const std::vector<size_t>& results) {
  std::vector<RankingBuilder> builders;
  for (const size_t result : results) {
    if (std::none_of(builders.begin(), builders.end(),
                     [&](RankingBuilder& builder) {
                       return builder.TryToAdd(result);
                     })) {
      builders.emplace_back(report, result);
    }
  }
  std::vector<model::TaskRanking> rankings;
  rankings.reserve(builders.size());
  std::map<std::string, size_t> namesakes;
  for (RankingBuilder& builder : builders)
    ++namesakes[rankings.emplace_back(builder.Take()).work];
  for (model::TaskRanking& ranking : rankings) {
    if (namesakes[ranking.work] > 1)
      absl::StrAppend(&ranking.work, ", as in ",
                      report.CaseAt(ranking.fastest).label());
  }
  std::stable_sort(
      rankings.begin(), rankings.end(),
      [](const model::TaskRanking& a, const model::TaskRanking& b) {
        return a.rest.size() > b.rest.size();
      });
  return rankings;
}

std::vector<size_t> ResultsToPair(const model::Report& report,
                                  const model::ReportedTask& task,
                                  std::vector<size_t> results) {
  if (results.size() > kMostPaired) {
    std::set<size_t> seen;
    std::erase_if(results, [&](size_t result) {
      return !seen.insert(report.results[result].case_index).second;
    });
  }
  if (results.size() > kMostPaired) {
    results.clear();
    for (const model::TaskRanking& ranking : task.rankings) {
      if (results.size() < kMostPaired) results.push_back(ranking.fastest);
    }
  }
  return results;
}

}  // namespace

std::vector<model::ReportedTask> FindTasks(const model::Report& report) {
  std::vector<model::ReportedTask> tasks;
  for (model::ReportedTask& task : GatherCases(report)) {
    const std::vector<size_t> results = ResultsByTime(report, task);
    if (!NeedsVerdicts(report, results)) continue;
    task.rankings = Rank(report, results);
    const std::vector<size_t> paired = ResultsToPair(report, task, results);
    for (size_t other = 0; other < paired.size(); ++other) {
      for (size_t i = other + 1; i < paired.size(); ++i)
        task.pairs.push_back(JudgePair(report, paired[i], paired[other]));
    }
    tasks.push_back(std::move(task));
  }
  return tasks;
}

bool SpansCases(const model::Report& report,
                const model::TaskRanking& ranking) {
  return std::ranges::any_of(ranking.rest, [&](const model::JudgedPair& pair) {
    return report.results[pair.result].case_index !=
           report.results[pair.other].case_index;
  });
}

model::Outcome OutcomeOf(const model::TaskRanking& ranking) {
  model::Outcome outcome = model::Outcome::kWon;
  for (const model::JudgedPair& pair : ranking.rest) {
    const model::Verdict verdict = pair.comparison->verdict;
    if (verdict == model::Verdict::kInconclusive)
      return model::Outcome::kInconclusive;
    if (verdict != model::Verdict::kSlower) outcome = model::Outcome::kTied;
  }
  return outcome;
}

}  // namespace boardbench::compare

#include "reports/wording/model_text.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/fairness.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/measure/model_figures.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

using absl::StrCat;

// "edgetpu int8 on coral".
std::string SideText(const Report& report, const ReportedTask& task,
                     size_t result) {
  const std::string form =
      DifferenceText(report.CaseAt(result).label(), task.name);
  return report.devices.size() == 1
             ? form
             : StrCat(form, " on ", report.results[result].device);
}

std::string VerdictText(const Report& report, const JudgedPair& pair) {
  std::string text = pair.fairness.kind == FairnessKind::kIdenticalWork
                         ? "The work is identical"
                         : "It is the same task, not identical work";
  const std::string first = AccuracyText(report.MeasurementAt(pair.other));
  const std::string second = AccuracyText(report.MeasurementAt(pair.result));
  if (!first.empty() && !second.empty()) {
    absl::StrAppend(&text, ": accuracy ", first,
                    first == second ? " for both" : " against " + second);
  } else if (pair.fairness.agreement) {
    absl::StrAppend(&text, ": ", AgreementText(*pair.fairness.agreement));
  }
  if (!report.MeasurementAt(pair.other).verified ||
      !report.MeasurementAt(pair.result).verified) {
    text += "; not every output was checked";
  }
  return text + ".";
}

std::string Sentence(const Report& report, const ReportedTask& task,
                     const TaskRanking& ranking) {
  // Between devices, each at its best, where there are several.
  auto rival = std::find_if(
      ranking.rest.begin(), ranking.rest.end(), [&](const JudgedPair& pair) {
        return report.DeviceOf(pair.result) != report.DeviceOf(ranking.fastest);
      });
  if (rival == ranking.rest.end()) rival = ranking.rest.begin();
  const std::string other = SideText(report, task, rival->result);
  const Comparison& comparison = *rival->comparison;
  const std::string standing =
      comparison.verdict == Verdict::kTie ? "ties with " + other
      : comparison.verdict == Verdict::kInconclusive
          ? StrCat("has a lower median than ", other,
                   ", but there are too few rounds to name a winner")
          : "is " + MarginText(Reciprocal(comparison.ratio), other);
  return StrCat("For ", task.name, ", ",
                SideText(report, task, ranking.fastest), " ", standing, ". ",
                VerdictText(report, *rival));
}

}  // namespace

std::vector<std::string> ModelSentences(const Report& report) {
  constexpr size_t kMostModels = 3;
  std::vector<std::string> sentences;
  for (const ReportedTask& task : report.tasks) {
    if (sentences.size() == kMostModels) break;
    if (task.rankings.empty() ||
        !report.cases[task.cases.front()].spec.has_task())
      continue;
    const TaskRanking& ranking = task.rankings.front();
    if (ranking.rest.empty()) {
      sentences.push_back(
          StrCat("For ", task.name,
                 ", no two results are comparable, so none is ranked."));
    } else if (std::any_of(ranking.rest.begin(), ranking.rest.end(),
                           [&](const JudgedPair& pair) {
                             return report.results[pair.result].case_index !=
                                    report.results[ranking.fastest].case_index;
                           })) {
      sentences.push_back(Sentence(report, task, ranking));
    }
  }
  return sentences;
}

}  // namespace boardbench

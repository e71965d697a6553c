#include "reports/wording/variant_text.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/compare/tasks.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrCat;

// "edgetpu int8 on coral".
std::string SideText(const model::Report& report,
                     const model::ReportedTask& task, size_t result) {
  const std::string form =
      DifferenceText(report.CaseAt(result).label(), task.name);
  return report.devices.size() == 1
             ? form
             : StrCat(form, " on ", report.results[result].device);
}

std::string VerdictText(const model::Report& report,
                        const model::JudgedPair& pair) {
  std::string text = pair.fairness.kind == model::FairnessKind::kIdenticalWork
                         ? "the work is identical"
                         : "it is the same task, not identical work";
  const auto& first = report.MeasurementAt(pair.other).scores;
  const auto& second = report.MeasurementAt(pair.result).scores;
  if (!first.empty() && !second.empty() && first[0].name == second[0].name) {
    const std::string theirs = ScoresText(second);
    absl::StrAppend(&text, ": ", ScoresText(first),
                    ScoresText(first) == theirs
                        ? " for both"
                        : " against" + theirs.substr(second[0].title.size()));
  } else if (pair.fairness.agreement) {
    absl::StrAppend(&text, ": ", AgreementText(*pair.fairness.agreement));
  }
  if (!report.MeasurementAt(pair.other).verified ||
      !report.MeasurementAt(pair.result).verified) {
    text += "; not every output was checked";
  }
  return text + ".";
}

std::string Sentence(const model::Report& report,
                     const model::ReportedTask& task,
                     const model::TaskRanking& ranking) {
  // Between models of board, or else devices, each at its best.
  const auto first_of_another = [&](const auto& kind) {
    return std::ranges::find_if(
        ranking.rest, [&](const model::JudgedPair& pair) {
          return kind(report.devices[report.DeviceOf(pair.result)]) !=
                 kind(report.devices[report.DeviceOf(ranking.fastest)]);
        });
  };
  auto rival = first_of_another(compare::BoardModelOf);
  if (rival == ranking.rest.end())
    rival = first_of_another(std::mem_fn(&model::ReportedDevice::name));
  if (rival == ranking.rest.end()) rival = ranking.rest.begin();
  const std::string other = SideText(report, task, rival->result);
  const model::Comparison& comparison = *rival->comparison;
  const std::string standing =
      comparison.verdict == model::Verdict::kTie ? "ties with " + other
      : comparison.verdict == model::Verdict::kInconclusive
          ? StrCat("has a lower median than ", other,
                   ", but there are too few rounds to name a winner")
          : "is " + MarginText(compare::Reciprocal(comparison.ratio), other);
  return StrCat("For ", task.name, ", ",
                SideText(report, task, ranking.fastest), " ", standing, "; ",
                VerdictText(report, *rival));
}

// The widest gap between two ways of doing the same work; or empty. Models have
// sentences of their own.
std::string VariantSentence(const model::Report& report) {
  const model::Result* widest = nullptr;
  double gap = 0;
  size_t pairs = 0;
  for (const model::Result& result : report.results) {
    const auto& comparison = result.against_group;
    if (!comparison || comparison->verdict == model::Verdict::kInconclusive ||
        report.CaseOf(result).has_task())
      continue;
    ++pairs;
    const double ratio = comparison->ratio.value;
    const double own = comparison->verdict == model::Verdict::kTie
                           ? 1
                           : std::max(ratio, 1 / ratio);
    if (own > gap) {
      gap = own;
      widest = &result;
    }
  }
  if (widest == nullptr) return "";
  const std::string& label = report.CaseOf(*widest).label();
  const std::string other = DifferenceText(
      report.CaseAt(widest->against_group->baseline).label(), label);
  const model::Comparison& comparison = *widest->against_group;
  if (comparison.verdict == model::Verdict::kTie) {
    return pairs > 1
               ? "The run cannot tell any variant from the first of its group."
               : StrCat(label, " ties with ", other,
                        ": the run cannot tell them apart (95% interval ",
                        RatioIntervalText(comparison), ").");
  }
  return StrCat(label, " is ", MarginText(comparison.ratio, other),
                pairs > 1 ? ", the widest gap between variants." : ".");
}

}  // namespace

std::vector<std::string> ModelSentences(const model::Report& report) {
  constexpr size_t kMostModels = 3;
  std::vector<std::string> sentences;
  for (const model::ReportedTask& task : report.tasks) {
    if (sentences.size() == kMostModels) break;
    if (task.rankings.empty() ||
        !measure::IsTensorModel(report.cases[task.cases.front()].spec))
      continue;
    const model::TaskRanking& ranking = task.rankings.front();
    if (ranking.rest.empty()) {
      sentences.push_back(
          StrCat("For ", task.name,
                 ", no two results are comparable, so none is ranked."));
    } else if (compare::SpansCases(report, ranking)) {
      sentences.push_back(Sentence(report, task, ranking));
    }
  }
  return sentences;
}

std::vector<std::string> LoneAnswer(const model::Report& report) {
  std::vector<const model::Result*> measured;
  for (const model::Result& result : report.results) {
    if (result.status == v1::CASE_OK) measured.push_back(&result);
  }
  if (measured.empty())
    return {report.runs.front().finished_unix_s ? "No case has a result."
                                                : "No case has a result yet."};
  const model::Result& first = *measured.front();
  std::vector<std::string> sentences = LoadSentences(report);
  if (measured.size() == 1 && !first.measurement->language) {
    const stats::Estimate& time = first.measurement->time;
    sentences.push_back(
        StrCat(report.CaseOf(first).label(), " takes ",
               FormatTime(Seconds(time.value)), " on ", first.device, " (",
               time.interval ? "95% interval " : "", TimeIntervalText(time),
               first.measurement->known_caveats.made_up_input
                   ? "), but a made-up input chose its work."
                   : ")."));
    return sentences;
  }
  for (std::string& sentence : ModelSentences(report))
    sentences.push_back(std::move(sentence));
  sentences.push_back(VariantSentence(report));
  const auto verified = std::count_if(measured.begin(), measured.end(),
                                      [](const model::Result* result) {
                                        return result->measurement->verified;
                                      });
  sentences.push_back(StrCat(
      first.device, " has results for ", measured.size(), " of ",
      Count(report.cases.size(), "case"), ", ",
      std::cmp_equal(verified, measured.size()) ? "all" : StrCat(verified),
      " with a checked output."));

  std::erase(sentences, "");
  return sentences;
}

}  // namespace boardbench::wording

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/score.h"
#include "reports/render/charts/case_charts.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/model_text.h"
#include "reports/wording/wording.h"

namespace boardbench {
namespace {

using absl::StrCat;

// The widest gap between two ways of doing the same work; or empty. Models have
// sentences of their own.
std::string VariantSentence(const Report& report) {
  const Result* widest = nullptr;
  double gap = 0;
  size_t pairs = 0;
  for (const Result& result : report.results) {
    const auto& comparison = result.against_group;
    if (!comparison || comparison->verdict == Verdict::kInconclusive ||
        report.CaseOf(result).has_task())
      continue;
    ++pairs;
    const double ratio = comparison->ratio.value;
    const double own =
        comparison->verdict == Verdict::kTie ? 1 : std::max(ratio, 1 / ratio);
    if (own > gap) {
      gap = own;
      widest = &result;
    }
  }
  if (widest == nullptr) return "";
  const std::string& label = report.CaseOf(*widest).label();
  const std::string other = DifferenceText(
      report.CaseAt(widest->against_group->baseline).label(), label);
  const Comparison& comparison = *widest->against_group;
  if (comparison.verdict == Verdict::kTie) {
    return pairs > 1
               ? "The run cannot tell any variant from the first of its group."
               : StrCat(label, " ties with ", other,
                        ": the run cannot tell them apart (95% interval ",
                        RatioIntervalText(comparison), ").");
  }
  return StrCat(label, " is ", MarginText(comparison.ratio, other),
                pairs > 1 ? ", the widest gap between variants." : ".");
}

// With no other device to compare with.
std::vector<std::string> LoneAnswer(const Report& report) {
  std::vector<const Result*> measured;
  for (const Result& result : report.results) {
    if (result.status == v1::CASE_OK) measured.push_back(&result);
  }
  if (measured.empty())
    return {report.finished_unix_s ? "No case has a result."
                                   : "No case has a result yet."};
  const Result& first = *measured.front();
  if (measured.size() == 1) {
    const Estimate& time = first.measurement->time;
    return {StrCat(report.CaseOf(first).label(), " takes ",
                   FormatTime(Seconds(time.value)), " on ", first.device, " (",
                   time.interval ? "95% interval " : "", TimeIntervalText(time),
                   ").")};
  }
  std::vector<std::string> sentences = ModelSentences(report);
  sentences.push_back(VariantSentence(report));
  const auto verified = std::count_if(
      measured.begin(), measured.end(),
      [](const Result* result) { return result->measurement->verified; });
  sentences.push_back(StrCat(
      first.device, " has results for ", measured.size(), " of ",
      Count(report.cases.size(), "case"), ", ",
      std::cmp_equal(verified, measured.size()) ? "all" : StrCat(verified),
      " with a checked output."));

  std::erase(sentences, "");
  return sentences;
}

HtmlCell SpeedCell(const Score& score, const DeviceScore& own) {
  if (own.device == score.reference)
    return {.text = "1", .notes = {"reference"}, .style = "main"};
  return {.text = ShortNumber(own.speed.value) +
                  (own.verdict == Verdict::kTie ? ", a tie" : ""),
          .notes = {own.speed.interval ? FactorIntervalText(own.speed)
                                       : "no interval"},
          .style = "main"};
}

void AddScore(const Report& report, const Score& score, View& page) {
  const Strips bars = ScoreStrips(report, score);
  HtmlTable table("score", {{"Device"},
                            NumberHeading("Place"),
                            {.style = "strip"},
                            NumberHeading("Speed")});
  for (size_t i = 0; i < score.ranked.size(); ++i) {
    const DeviceScore& own = score.ranked[i];
    table.Add({DeviceCell(report, own.device),
               {own.place ? StrCat(*own.place) : ""},
               StripCell(bars.rows[i]),
               SpeedCell(score, own)});
  }
  std::vector<std::string> cases;
  cases.reserve(score.cases.size());
  for (const size_t i : score.cases)
    cases.push_back(report.cases[i].spec.label());
  std::vector<std::string> unranked;
  unranked.reserve(score.unranked.size());
  for (const UnscoredDevice& own : score.unranked)
    unranked.push_back(
        StrCat(report.devices[own.device].name, " ", own.reason, "."));
  page.Markup("score", table.Html())
      .Text("score_reference", report.devices[score.reference].name)
      .Text("score_scope", ScoreScopeText(report, score))
      .Text("score_count", Count(score.cases.size(), "case"))
      .Text("unranked_count",
            unranked.empty() ? "" : Count(unranked.size(), "device"))
      .TextList("score_cases", cases)
      .TextList("unranked", unranked);
}

std::string RunsText(const Report& report) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const ReportedRun& run : report.runs) {
    names.push_back(run.plan.label().empty() ? run.plan.run_id()
                                             : StrCat(run.plan.run_id(), " (",
                                                      run.plan.label(), ")"));
  }
  if (names.size() > 1) return "Runs " + ListText(names, kMostNamed);
  return Joined({"Suite " + report.suite_name, "run " + ListText(names, 1),
                 DateText(report.started_unix_s),
                 report.finished_unix_s
                     ? "took " + FormatWait(Seconds(*report.finished_unix_s) -
                                            Seconds(report.started_unix_s))
                     : "not finished"});
}

}  // namespace

void AddAnswer(const Report& report, View& page) {
  std::vector<std::string> sentences =
      report.fleet.answer.empty() ? LoneAnswer(report) : report.fleet.answer;
  for (std::string& sentence : sentences) sentence = Unbroken(sentence);
  page.Text("run_id", report.run_id)
      .Text("scope", ScopeText(report))
      .Text("runs_text", RunsText(report))
      .Flag("fleet", report.devices.size() > 1)
      .Text("lead", sentences.front())
      .TextList("answer", {sentences.begin() + 1, sentences.end()});
  if (report.fleet.score) AddScore(report, *report.fleet.score, page);
}

}  // namespace boardbench

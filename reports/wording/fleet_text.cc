#include "reports/wording/fleet_text.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/odd_boards.h"
#include "reports/analysis/compare/score.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/wording/variant_text.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

using absl::StrCat;

constexpr size_t kMostNamed = 3;

std::string OverallSentence(const model::Report& report,
                            const model::Score& score) {
  const model::DeviceScore& first = score.ranked.front();
  const auto name = [&](const model::DeviceScore& own) {
    return report.devices[own.device].name;
  };
  const std::string scope =
      score.cases.size() == 1
          ? "in " + report.cases[score.cases.front()].spec.label()
          : StrCat("over ", score.cases.size(), " cases");
  std::vector<std::string> leaders = {name(first)};
  const model::DeviceScore* next = nullptr;
  for (size_t i = 1; i < score.ranked.size(); ++i) {
    const model::DeviceScore& other = score.ranked[i];
    const model::Verdict verdict =
        compare::Judge(0, stats::EstimateUnpairedRatio(other.time, first.time))
            .verdict;
    if (verdict == model::Verdict::kInconclusive) {
      return StrCat(name(first), " has the lowest times ", scope,
                    ", but there are too few rounds to name a winner.");
    }
    if (verdict == model::Verdict::kTie) leaders.push_back(name(other));
    if (verdict != model::Verdict::kTie && next == nullptr) next = &other;
  }
  const std::string margin =
      next == nullptr
          ? ""
          : MarginText(stats::EstimateUnpairedRatio(first.time, next->time),
                       name(*next));
  if (leaders.size() == 1)
    return StrCat(name(first), " is fastest ", scope, ": ", margin, ".");
  return StrCat(leaders.size() == 2 ? absl::StrJoin(leaders, " and ")
                                    : ListText(leaders, kMostNamed),
                " tie for fastest ", scope,
                next == nullptr ? ": the run cannot tell them apart"
                                : StrCat("; ", name(first), " is ", margin),
                ".");
}

// Where boards of one model crowd the top, the next model is the news.
std::string BoardModelSentence(const model::Report& report,
                               const model::Score& score) {
  std::map<std::string, std::vector<stats::Estimate>> times;
  for (const model::DeviceScore& own : score.ranked)
    times[compare::BoardModelOf(report.devices[own.device])].push_back(
        own.time);
  times.erase("");
  std::vector<std::pair<std::string, stats::Estimate>> models;
  models.reserve(times.size());
  for (const auto& [model, own] : times) {
    models.emplace_back(
        model, compare::GeometricMean(std::vector{own[(own.size() - 1) / 2],
                                                  own[own.size() / 2]}));
  }
  std::stable_sort(models.begin(), models.end(),
                   [](const auto& a, const auto& b) {
                     return a.second.value < b.second.value;
                   });
  if (models.size() < 2 || times[models[0].first].size() < 2) return "";
  const stats::Estimate ratio =
      stats::EstimateUnpairedRatio(models[0].second, models[1].second);
  const model::Verdict verdict = compare::Judge(0, ratio).verdict;
  if (verdict == model::Verdict::kInconclusive) return "";
  const std::string next = "the median " + models[1].first;
  return StrCat("By model of board, the median ", models[0].first,
                verdict == model::Verdict::kTie
                    ? " ties with " + next
                    : " is " + MarginText(ratio, next),
                ".");
}

// "a wins 7 cases (x, y and 5 more), by 1.20× to 3.40×."
std::string WinsSentence(const model::Report& report,
                         const std::vector<size_t>& cases) {
  std::vector<std::string> labels;
  std::vector<double> margins;
  for (const size_t i : cases) {
    labels.push_back(report.cases[i].spec.label());
    margins.push_back(report.results[report.cases[i].ranking[1]]
                          .against_fastest->ratio.value);
  }
  const std::vector<size_t>& ranking = report.cases[cases.front()].ranking;
  const std::string& winner = report.results[ranking[0]].device;
  if (cases.size() == 1) {
    const model::Result& second = report.results[ranking[1]];
    return StrCat(winner, " wins ", labels[0], ": ",
                  MarginText(compare::Reciprocal(second.against_fastest->ratio),
                             second.device),
                  ".");
  }
  const auto [least, most] =
      std::minmax_element(margins.begin(), margins.end());
  const std::string low = ShortNumber(*least);
  const std::string high = ShortNumber(*most);
  return StrCat(winner, " wins ", cases.size(), " cases, by ", low,
                low == high ? "" : "× to " + high,
                "× over the next: ", ListText(labels, 2), ".");
}

std::string ShareOfCases(size_t count, size_t all) {
  if (count < all) return StrCat(count, " of ", all, " cases");
  return all == 2 ? "both cases" : StrCat("all ", all, " cases");
}

// The devices of each count, the highest first.
std::vector<std::pair<size_t, std::vector<std::string>>> ByCount(
    const model::Report& report, const std::map<size_t, size_t>& counts) {
  std::map<size_t, std::vector<std::string>, std::greater<>> names;
  for (const auto& [device, count] : counts)
    names[count].push_back(report.devices[device].name);
  return {names.begin(), names.end()};
}

// Who wins most, which needs no mean over unrelated cases. Where twins share
// most first places, a tie counts as one.
std::string TallySentence(const model::Report& report) {
  std::map<size_t, size_t> wins;
  std::map<size_t, size_t> firsts;
  std::map<model::Outcome, size_t> outcomes;
  size_t raced = 0;
  for (const model::ReportedCase& reported : report.cases) {
    if (reported.ranking.size() < 2) continue;
    ++raced;
    const model::Outcome outcome = compare::OutcomeOf(report, reported);
    ++outcomes[outcome];
    if (outcome == model::Outcome::kInconclusive) continue;
    if (outcome == model::Outcome::kWon)
      ++wins[report.DeviceOf(reported.ranking.front())];
    for (const size_t index : reported.ranking) {
      const auto& behind = report.results[index].against_fastest;
      if (!behind || behind->verdict == model::Verdict::kTie)
        ++firsts[report.DeviceOf(index)];
    }
  }
  if (raced < 2 || firsts.empty()) return "";
  const bool mostly_ties =
      outcomes[model::Outcome::kTied] > outcomes[model::Outcome::kWon];
  const auto leaders = ByCount(report, mostly_ties ? firsts : wins);
  const auto& [count, names] = leaders.front();
  if (wins.empty() && names.size() == report.devices.size())
    return StrCat("The run cannot tell the devices apart: they tie in ",
                  ShareOfCases(count, raced), ".");
  std::string text = StrCat(
      ListText(names, kMostNamed), names.size() == 1 ? " is" : " are each",
      mostly_ties ? " fastest, or tied for it, in " : " fastest in ",
      ShareOfCases(count, raced));
  if (leaders.size() > 1)
    absl::StrAppend(&text, "; ", ListText(leaders[1].second, kMostNamed),
                    " in ", leaders[1].first);
  return text + ".";
}

// For the cases whose outputs were checked, or for the others.
std::vector<std::string> CaseSentences(const model::Report& report,
                                       bool verified) {
  std::map<size_t, std::vector<size_t>> wins;
  std::map<model::Outcome, size_t> outcomes;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const std::vector<size_t>& ranking = report.cases[i].ranking;
    if (ranking.size() < 2 ||
        verified != (compare::IsScorable(report, ranking[0]) &&
                     compare::IsScorable(report, ranking[1])))
      continue;
    const model::Outcome outcome = compare::OutcomeOf(report, report.cases[i]);
    ++outcomes[outcome];
    if (outcome == model::Outcome::kWon)
      wins[report.DeviceOf(ranking[0])].push_back(i);
  }
  std::vector<std::vector<size_t>> winners;
  winners.reserve(wins.size());
  for (auto& [device, cases] : wins) winners.push_back(std::move(cases));
  std::stable_sort(
      winners.begin(), winners.end(),
      [](const auto& a, const auto& b) { return a.size() > b.size(); });
  std::vector<std::string> sentences;
  size_t won_by_others = 0;
  for (const std::vector<size_t>& cases : winners) {
    if (sentences.size() < kMostNamed) {
      sentences.push_back(WinsSentence(report, cases));
    } else {
      won_by_others += cases.size();
    }
  }
  if (won_by_others > 0)
    sentences.push_back(
        StrCat("Other devices win ", Count(won_by_others, "case"), "."));
  if (const size_t tied = outcomes[model::Outcome::kTied]) {
    sentences.push_back(
        StrCat("First place is a tie in ", Count(tied, "case"), "."));
  }
  if (const size_t open = outcomes[model::Outcome::kInconclusive]) {
    sentences.push_back(StrCat("Too few rounds to name a winner in ",
                               Count(open, "case"), "."));
  }
  return sentences;
}

std::string ValueSentence(const model::Report& report,
                          const model::Score& score) {
  const std::vector<model::DeviceScore> priced = compare::ByValue(score);
  if (priced.size() < 2) return "";
  const std::string& best = report.devices[priced[0].device].name;
  const std::string& next = report.devices[priced[1].device].name;
  const model::Comparison margin =
      compare::Judge(0, compare::Reciprocal(*priced[1].value));
  if (margin.verdict == model::Verdict::kInconclusive) return "";
  if (margin.verdict == model::Verdict::kTie)
    return StrCat(best, " and ", next, " tie for the most work for the money.");
  return StrCat(best, " does the most work for the money: ",
                ShortNumber(margin.ratio.value), "× as much as ", next,
                " (95% interval ", RatioIntervalText(margin), ").");
}

}  // namespace

std::string MarginText(const stats::Estimate& ratio, const std::string& other) {
  const model::Comparison comparison = compare::Judge(0, ratio);
  return StrCat(RatioText(comparison), " than ", other, " (95% interval ",
                RatioIntervalText(comparison), ")");
}

std::vector<std::string> AnswerSentences(const model::Report& report) {
  const model::FleetSummary& fleet = report.fleet;
  if (!fleet.baseline) return {};
  std::vector<std::string> sentences = LoadSentences(report);
  for (const std::string& sentence : ModelSentences(report))
    sentences.push_back(sentence);
  const std::string tally = TallySentence(report);
  const bool one_case = fleet.score && tally.empty();
  sentences.push_back(one_case ? OverallSentence(report, *fleet.score) : tally);
  if (fleet.score)
    sentences.push_back(BoardModelSentence(report, *fleet.score));
  // The score of a lone case has said it all.
  if (!fleet.score || report.cases.size() > 1) {
    for (const std::string& sentence : CaseSentences(report, true))
      sentences.push_back(sentence);
    const std::vector<std::string> unchecked = CaseSentences(report, false);
    if (!unchecked.empty()) {
      sentences.push_back("Not scored, as the output was not checked: " +
                          absl::StrJoin(unchecked, " "));
    }
  }
  if (fleet.score && !one_case)
    sentences.push_back(OverallSentence(report, *fleet.score));
  if (fleet.score) sentences.push_back(ValueSentence(report, *fleet.score));
  std::erase(sentences, "");
  if (sentences.empty())
    sentences.emplace_back("No case has results from two devices to compare.");
  return sentences;
}

std::string OddBoardText(const model::Report& report,
                         const model::OddBoard& odd) {
  std::string text =
      StrCat(report.devices[odd.device].name, " is the odd one out among ",
             odd.boards, " ", odd.model, " boards");
  if (odd.ratio) {
    absl::StrAppend(&text, ": ", MarginText(*odd.ratio, "their median"), " in ",
                    odd.cases.size(), " of ",
                    Count(odd.cases_compared, "case"));
  } else if (odd.cases_compared > 0) {
    text += ", though its times do not stand out";
  }
  if (odd.differences.empty())
    return text + ". None of its recorded facts differs.";
  return StrCat(
      text, ". It differs in ",
      absl::StrJoin(
          odd.differences, ", ",
          [](std::string* out, const model::FactDifference& difference) {
            absl::StrAppend(out, difference.fact, " (", difference.own,
                            " against ", difference.usual, ")");
          }),
      ".");
}

std::string ScoreScopeText(const model::Report& report,
                           const model::Score& score) {
  const size_t all = measure::CountCases(report);
  if (score.cases.size() == all) {
    return StrCat("The score is the geometric mean over ",
                  all == 1 ? "the one case" : StrCat("all ", all, " cases"),
                  ", which every ranked device ran with a verified output.");
  }
  return StrCat("The score is the geometric mean over the ", score.cases.size(),
                " of ", all,
                " cases that every ranked device ran on the same inputs with a "
                "verified output.");
}

std::string UnscoredText(const model::UnscoredDevice& device) {
  switch (device.why) {
    case model::WhyUnscored::kUnfinished:
      return "has not finished";
    case model::WhyUnscored::kNothingVerified:
      return "has no verified result to compare";
    case model::WhyUnscored::kOtherLoad:
      return "dropped frames, or ran its own number of streams";
    case model::WhyUnscored::kMostlyLost:
      return "lost more cases than it has verified results";
    case model::WhyUnscored::kNothingInCommon:
      break;
  }
  return "has no verified case in common with all the others";
}

}  // namespace boardbench::wording

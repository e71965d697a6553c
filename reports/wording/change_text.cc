#include "reports/wording/change_text.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/gate/history.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

// "2026-03-01 14:05 UTC (nightly, commit 1a2b3c4)".
std::string OccasionText(const model::Occasion& occasion) {
  std::vector<std::string> names = {occasion.label.empty() ? occasion.run_id
                                                           : occasion.label};
  if (!occasion.git_commit.empty()) {
    names.push_back("commit " +
                    ShortCommit(occasion.git_commit, occasion.git_dirty));
  }
  return absl::StrCat(DateText(occasion.started_unix_s), " (",
                      absl::StrJoin(names, ", "), ")");
}

std::string CircumstancesText(const model::CaseHistory& history,
                              const model::ChangePoint& change) {
  std::string text = absl::StrCat(
      change.provisional ? " in the latest run, " : " from ",
      OccasionText(*history.points[change.point].observation.occasion), ": ",
      DifferencesText(change.differences));
  if (change.differences.empty()) text += "the board's facts did not change";
  if (change.reference_ratio) {
    absl::StrAppend(&text, "; the reference kernel moved ",
                    ChangeText(*change.reference_ratio));
  }
  return text + ".";
}

}  // namespace

std::string ChangeText(double ratio) {
  return absl::StrCat(ratio < 1 ? "-" : "+", PercentText(std::abs(ratio - 1)));
}

std::string DifferencesText(const std::vector<model::Difference>& differences) {
  return absl::StrJoin(
      differences, ", ", [](std::string* out, const model::Difference& one) {
        absl::StrAppend(out, one.name, " ", one.from, " → ", one.to);
      });
}

std::string ChangeVerdictName(model::ChangeVerdict verdict) {
  switch (verdict) {
    case model::ChangeVerdict::kFaster:
      return "faster";
    case model::ChangeVerdict::kSlower:
      return "slower";
    case model::ChangeVerdict::kSame:
      return "same";
    case model::ChangeVerdict::kInconclusive:
      break;
  }
  return "inconclusive";
}

std::string SideStatusName(const model::Side& side) {
  return side.status ? StatusName(*side.status) : "missing";
}

std::string TokenRateText(double token_s) {
  return ShortNumber(1 / token_s) + " tokens/s";
}

std::string ChangePointText(const model::CaseHistory& history,
                            const model::ChangePoint& change) {
  return (gate::IsOfTokens(history)
              ? "decode rate " + ChangeText(1 / change.ratio)
              : ChangeText(change.ratio)) +
         CircumstancesText(history, change);
}

std::vector<std::string> ChangePointTexts(const model::CaseHistory& history) {
  const model::CaseHistory first = gate::FirstTokenHistory(history);
  std::vector<std::string> texts;
  texts.reserve(history.change_points.size() + first.change_points.size());
  for (const model::ChangePoint& change : history.change_points)
    texts.push_back(ChangePointText(history, change));
  for (const model::ChangePoint& change : first.change_points) {
    texts.push_back(absl::StrCat("time to first token ",
                                 ChangeText(change.ratio),
                                 CircumstancesText(first, change)));
  }
  return texts;
}

std::string ShortCommit(const std::string& git_commit, bool dirty) {
  constexpr size_t kShown = 7;
  return git_commit.substr(0, kShown) +
         (dirty && !git_commit.empty() ? "+" : "");
}

}  // namespace boardbench::wording

// Changes between runs, and histories, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_CHANGE_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_CHANGE_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/changes.h"
#include "reports/model/history.h"

namespace boardbench::wording {

// "+4.1%", "-25%".
std::string ChangeText(double ratio);

// "kernel 4.9.253 → 4.9.337, power mode MAXN → 5W".
std::string DifferencesText(const std::vector<model::Difference>& differences);

// "faster", "slower", "same" or "inconclusive".
std::string ChangeVerdictName(model::ChangeVerdict verdict);

// "ok", "failed", ..., or "missing".
std::string SideStatusName(const model::Side& side);

// "+25% from 2026-03-01 14:05 UTC (nightly, commit 1a2b3c4): power mode MAXN →
// 5W; the reference kernel moved +24%."
std::string ChangePointText(const model::CaseHistory& history,
                            const model::ChangePoint& change);

// For each, and then for those of a language model's time to its first token.
std::vector<std::string> ChangePointTexts(const model::CaseHistory& history);

// "9.10 tokens/s".
std::string TokenRateText(double token_s);

// "1a2b3c4", with a "+" if files had been edited; empty without a commit.
std::string ShortCommit(const std::string& git_commit, bool dirty);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_CHANGE_TEXT_H_

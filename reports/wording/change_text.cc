#include "reports/wording/change_text.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/stats/log_error.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/measure/work.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

constexpr char kPairThem[] = "pair old and new in one suite with `against`";
// From so many steps between past runs on, they outweigh the guessed spread.
constexpr size_t kStepsWanted = 5;

std::string WhyNoShift(const model::Change& change) {
  if (!change.after.time) {
    const std::string reason = ReasonText(change.after.reason);
    return absl::StrCat("the new result is ", SideStatusName(change.after),
                        reason.empty() ? "" : ": ", reason);
  }
  if (!change.before.status)
    return "the old run does not have it; the next comparison will";
  if (!change.before.time) {
    return absl::StrCat("the old result is ", SideStatusName(change.before),
                        "; compare with one that is ok");
  }
  return "the inputs varied from round to round; make them the same";
}

// The interval must come to leave out either no change or the margin. Its width
// falls with the square root of the rounds. A larger budget would first make
// them longer, not more.
std::string MoreRoundsText(const model::Change& change, double margin) {
  const stats::Interval& interval = *change.joint->ratio.interval;
  const double size = std::abs(std::log(change.shift->ratio.value));
  const double needed = std::max(size, std::log1p(margin) - size);
  const double reach = (std::log(interval.high) - std::log(interval.low)) / 2;
  const double times = std::max(2.0, std::ceil(std::pow(reach / needed, 2)));
  return absl::StrCat("the rounds vary too much; about ",
                      measure::GroupedNumber(times * change.shift->rounds),
                      " in place of ", change.shift->rounds,
                      " should settle it: ask for them with `min_rounds`");
}

bool DriftDecides(const model::Shift& shift, double margin) {
  return shift.drift && std::abs(std::log(*shift.drift)) > margin / 2;
}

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

std::string AdviceText(const model::Change& change,
                       const model::GateRules& rules) {
  if (change.verdict != model::ChangeVerdict::kInconclusive) return "";
  if (!change.shift) return WhyNoShift(change);
  if (const auto found = gate::Confounders(change); !found.empty()) {
    return absl::StrCat("more than the code changed (", DifferencesText(found),
                        "); measure the old code again as things are now, or ",
                        kPairThem);
  }
  const model::Shift& shift = *change.shift;
  if (!change.joint->ratio.interval) {
    return absl::StrCat("there is no interval with ",
                        Count(shift.rounds, "round"), "; set `min_rounds` to ",
                        stats::kRoundsForInterval, " or more");
  }
  if (DriftDecides(shift, rules.margin())) {
    return absl::StrCat(
        "the board itself drifted (reference kernel ", ChangeText(*shift.drift),
        "); run both again when it is idle and cool, or ", kPairThem);
  }
  if (change.joint->end_stayed) {
    return absl::StrCat(
        "the fastest round moved ", ChangeText(shift.ends->fast.ratio),
        " and the slow ones ", ChangeText(shift.ends->slow.ratio),
        ", as when a neighbour comes or goes; run both again when the board is "
        "idle, or ",
        kPairThem);
  }
  if (!shift.spread) return MoreRoundsText(change, rules.margin());
  const std::string spread = PercentText(shift.spread->sigma);
  const size_t steps = shift.spread->steps;
  if (steps < kStepsWanted) {
    return absl::StrCat("with little history, runs are taken to vary by ",
                        spread, "; store ",
                        Count(kStepsWanted - steps, "more run"),
                        " of unchanged code to measure that, or ", kPairThem);
  }
  if (!shift.ends || *stats::LogError(shift.ratio) > 2 * shift.spread->sigma) {
    return absl::StrCat(
        "the rounds are too few for how much they vary; raise `min_rounds` "
        "for both runs, or ",
        kPairThem);
  }
  return absl::StrCat("past runs vary by ", spread,
                      " on this board; pin its clocks and keep it idle, or ",
                      kPairThem);
}

std::string ChangePointText(const model::CaseHistory& history,
                            const model::ChangePoint& change) {
  std::string text = absl::StrCat(
      ChangeText(change.ratio),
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

std::string ShortCommit(const std::string& git_commit, bool dirty) {
  constexpr size_t kShown = 7;
  return git_commit.substr(0, kShown) +
         (dirty && !git_commit.empty() ? "+" : "");
}

}  // namespace boardbench::wording

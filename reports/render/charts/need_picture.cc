#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "reports/render/charts/lead_picture.h"
#include "reports/wording/advice/board_table.h"
#include "reports/wording/advice/term_text.h"

namespace boardbench::charts {
namespace {

using model::Candidate;
using model::TermVerdict;

// The term that tells the boards apart: the one that most of them miss, else
// the tightest of the best, unless few have its figure. A fixed number of
// streams would draw equal bars.
const TermVerdict* TermToDraw(const model::Report& report,
                              const std::vector<const Candidate*>& rows) {
  const std::optional<model::Headroom>& tightest =
      report.decision->rows.front().headroom;
  std::map<model::Term, int> votes;
  const TermVerdict* chosen = nullptr;
  for (const Candidate* row : rows) {
    for (const TermVerdict& verdict : row->terms) {
      if (!verdict.figure) continue;
      if (verdict.term != model::Term::kPrice) {
        votes[verdict.term] += 1 + 2 * (verdict.meets == model::Meets::kNo) +
                               (tightest && tightest->term == verdict.term);
      }
      if (chosen == nullptr || votes[verdict.term] > votes[chosen->term])
        chosen = &verdict;
    }
  }
  return chosen;
}

const TermVerdict* Drawn(const Candidate& row, model::Term term) {
  const auto found = std::ranges::find(row.terms, term, &TermVerdict::term);
  return found == row.terms.end() || !found->figure ? nullptr : &*found;
}

}  // namespace

LeadPicture NeedPicture(const model::Report& report) {
  // A far better board is cut off, lest the need vanish at the left.
  constexpr double kMostNeeds = 4;
  LeadPicture picture{.title = "The need: " + advice::NeedText(report),
                      .candidates = advice::ShortList(report, kMostLeadRows)};
  const TermVerdict* lead = TermToDraw(report, picture.candidates);
  for (const Candidate* row : picture.candidates)
    picture.strips.rows.push_back({report.results[row->result].device});
  if (lead == nullptr) return picture;

  double full = 1.25 * lead->needed;
  for (const Candidate* row : picture.candidates) {
    if (const TermVerdict* own = Drawn(*row, lead->term))
      full = std::max(full, 1.1 * own->capacity.value_or(*own->figure).value);
  }
  full = std::min(full, kMostNeeds * lead->needed);
  bool any_capacity = false;
  for (size_t i = 0; i < picture.candidates.size(); ++i) {
    const Candidate& row = *picture.candidates[i];
    StripRow& strip = picture.strips.rows[i];
    if (const TermVerdict* own = Drawn(row, lead->term)) {
      const stats::Estimate figure = own->capacity.value_or(*own->figure);
      any_capacity |= own->capacity.has_value();
      strip.shapes =
          GroupShape(advice::MeetsName(row.meets), BarStrip(figure, full));
      strip.text =
          absl::StrCat(!own->is_bound                   ? ""
                       : model::IsMoreBetter(own->term) ? "up to "
                                                        : "over ",
                       advice::AmountText(report, own->term, figure.value));
    }
    strip.shapes += LimitStrip(lead->needed / full);
  }
  picture.note = absl::StrCat(
      "Bars: ",
      any_capacity ? "the rate it could serve" : advice::TermNoun(lead->term),
      model::IsMoreBetter(lead->term) ? ", which must pass"
                                      : ", which must stay within",
      " the dashed line. Whiskers: 95% intervals.");
  return picture;
}

}  // namespace boardbench::charts

// A need, and how one board and form stands to it, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_ADVICE_TERM_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_ADVICE_TERM_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::advice {

// Wherever these take a report, it must have a decision.

// As in results.json: "yes", "no" or "unsure".
std::string MeetsName(model::Meets meets);
// For people: "meets", "misses" or "unsure".
std::string MeetsText(model::Meets meets);

// The need's key: "fps".
std::string TermName(model::Term term);
// For people: "rate".
std::string TermNoun(model::Term term);
// Whether an amount of it needs no noun.
bool HasOwnUnit(model::Term term);

// "1,299.50 USD".
std::string MoneyText(const model::Report& report, double amount);
// The same, but "price 99" where no currency would show what it is.
std::string PriceTag(const model::Report& report, double amount);
// "29.4 fps", "50 ms".
std::string AmountText(const model::Report& report, model::Term term,
                       double amount);

// "4 streams, 30 fps each, at most 10 W, 500 boards".
std::string NeedText(const model::Report& report);

// "2.1× the rate needed"; empty if it has none to speak of.
std::string HeadroomText(const model::Candidate& row);

// A clause for its obstacle and each term: what it misses and by how much, then
// what is unsure and what would measure it, then what it meets.
std::vector<std::string> Reasons(const model::Report& report,
                                 const model::Candidate& row);

// Those of the reasons that decided its verdict, joined.
std::string DecidingReasons(const model::Report& report,
                            const model::Candidate& row);

// The same in a few words, for a table's cell.
std::string BriefVerdict(const model::Report& report,
                         const model::Candidate& row);

}  // namespace boardbench::advice

#endif  // BOARDBENCH_REPORTS_WORDING_ADVICE_TERM_TEXT_H_

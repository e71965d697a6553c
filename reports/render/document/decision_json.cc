// The `decision` of results.json.
#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/decision/decide.h"
#include "reports/render/document/parts.h"
#include "reports/wording/advice/opening.h"
#include "reports/wording/advice/term_text.h"

namespace boardbench::document {
namespace {

Note MeetsWords() { return OneOf("yes no unsure"); }

std::optional<double> TotalPrice(const model::Report& report,
                                 const model::Candidate& row) {
  const std::optional<double> price = decision::PriceOf(report, row);
  const v1::Need& need = report.decision->need;
  if (!price) return std::nullopt;
  return *price * (need.has_quantity() ? need.quantity() : 1);
}

std::vector<size_t> TiedResults(const model::Decision& decision) {
  return Mapped(decision.ties,
                [&](size_t row) { return decision.rows[row].result; });
}

Shape<model::TermVerdict> TermShape() {
  return Shape<model::TermVerdict>("term")
      .Key("term", GET(advice::TermName(it.term)),
           {Required(), OneOf("streams fps tokens_per_s ttft load p99 accuracy "
                              "watts memory price")})
      .Key("meets", GET(advice::MeetsName(it.meets)),
           {Required(), MeetsWords()})
      .Key("needed", GET(it.needed), {"In the unit that `need` has."})
      .Key("measured", GET_IF(it.figure && !it.is_bound, *it.figure),
           EstimateShape());
}

Shape<model::Candidate> CandidateShape() {
  return Shape<model::Candidate>("candidate", {"One board, in one form."})
      .With(GET(it.result), ResultKeyShape(), {Required()})
      .Key("meets", GET(advice::MeetsName(it.meets)),
           {Required(), MeetsWords()})
      .Key("reasons", GET(advice::Reasons(report, it)),
           {Required(), "What it misses, then what is unsure, then the rest."})
      .Key("terms", GET(it.terms), TermShape(), {UnlessEmpty()})
      .Key("headroom", GET_IF(it.headroom, it.headroom->factor.value),
           {"How many times over its tightest term is met."})
      .Key("headroom_term",
           GET_IF(it.headroom, advice::TermName(it.headroom->term)))
      .Key("streams", GET_IF(!it.terms.empty(), it.streams))
      .Key("price", GET(decision::PriceOf(report, it)))
      .Key("total_price", GET(TotalPrice(report, it)),
           {"Of the need's quantity."})
      .Key("price_per_stream", GET(decision::PriceOfAStream(report, it)));
}

Shape<advice::Opening> OpeningShape() {
  return Shape<advice::Opening>()
      .Key("answer", GET(it.answer))
      .Key("grounds", GET(it.grounds))
      .Key("would_change_it", GET(it.changes))
      .Key("doubts", GET(it.doubts));
}

}  // namespace

Shape<model::Decision> DecisionShape() {
  return Shape<model::Decision>("decision",
                                {"With a need: which board to buy."})
      .Key("need", GET(it.need))
      .Key("currency", GET(it.currency), {UnlessEmpty()})
      .With(GET(advice::OpeningOf(report)), OpeningShape())
      .Key("recommended", GET_IF(it.recommended(), *it.recommended()),
           CandidateShape(), {"Absent if none is shown to meet the need."})
      .Key("ties", GET(TiedResults(it)),
           Shape<size_t>("tie").With(GET(it), ResultKeyShape(), {Required()}),
           {UnlessEmpty(), "Other boards, as cheap as that and no worse."})
      .Key("rows", GET(it.rows), CandidateShape(),
           {Required(), "The recommendation or else the nearest comes first."});
}

}  // namespace boardbench::document

// The `findings` of results.json, as docs/methods/explanations.md specifies
// them.
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "reports/analysis/explain/explain.h"
#include "reports/analysis/layers/gap.h"
#include "reports/render/document/parts.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"
#include "workloads/catalog/params.h"

namespace boardbench::document {
namespace {

// Sizes and counts are integers where they are whole.
std::optional<catalog::ParamValue> Amount(std::optional<double> value) {
  return value ? std::optional(catalog::NumberValue(*value)) : std::nullopt;
}

struct Share {
  const model::Part& part;
  double of_total = 0;
};

std::vector<Share> SharesOf(const model::Bound& bound) {
  return Mapped(bound.parts, [&](const model::Part& part) {
    return Share{part, part.time / bound.total};
  });
}

Shape<model::Limit> LimitShape() {
  return Shape<model::Limit>("limit")
      .Key("of", GET(wording::CauseName(it.of)))
      .Key("probe_case_id", GET(report.CaseAt(it.probe).id()))
      .Key("reached_per_s", GET(it.reached_per_s))
      .Key("limit_per_s", GET(it.limit_per_s))
      .Key("fraction", GET(it.fraction()));
}

Shape<model::Bound> BoundShape() {
  return Shape<model::Bound>()
      .Key("timing",
           GET(it.timing == model::Timing::kSteady ? "steady" : "one_off"))
      .Key("total_s", GET(it.total))
      .Key("cause", GET(wording::CauseName(it.cause())))
      .Key("share", GET(it.share()))
      .Key("parts", GET(SharesOf(it)),
           Shape<Share>("part")
               .Key("cause", GET(wording::CauseName(it.part.cause)))
               .Key("time_s", GET(it.part.time))
               .Key("share", GET(it.of_total))
               .Key("count", GET_IF(it.part.count > 0, Amount(it.part.count)))
               .Key("bytes", GET_IF(it.part.bytes > 0, Amount(it.part.bytes))))
      .Key("limit", GET_IF(it.limit, *it.limit), LimitShape())
      .Key("rival", GET_IF(it.rival, *it.rival), RatioShape())
      .Key("cure", GET_IF(it.cure, *it.cure), RatioShape())
      .Key("pinned_gain", GET(Amount(it.pinned_gain)))
      .Key("doubts", GET(Mapped(it.doubts, wording::DoubtName)))
      .Key("missing_probes", GET(it.missing_probes), {UnlessEmpty()});
}

struct Bracket {
  const model::Lead& before;
  const model::Lead& after;
};

std::vector<Bracket> BracketsOf(const model::Race& race) {
  std::vector<Bracket> brackets;
  for (size_t i = 1; i < race.leads.size(); ++i)
    brackets.push_back({race.leads[i - 1], race.leads[i]});
  return brackets;
}

const char* RaceOutcome(const model::Race& race) {
  constexpr const char* kByLeads[] = {"undecided", "none", "crosses"};
  return race.leads.size() < std::size(kByLeads) ? kByLeads[race.leads.size()]
                                                 : "alternates";
}

Shape<model::Race> RaceShape() {
  return Shape<model::Race>("race")
      .Key("outcome", GET(RaceOutcome(it)))
      .Key("brackets", GET(BracketsOf(it)),
           Shape<Bracket>("bracket")
               .Key("low", GET(Amount(it.before.to)))
               .Key("high", GET(Amount(it.after.from)))
               .Key("becomes", GET(wording::VerdictName(it.after.verdict))))
      .Key("points", GET(it.points),
           Shape<model::RacePoint>("point")
               .Key("size", GET(Amount(it.size)))
               .Key("case_id", GET(report.CaseAt(it.result).id()))
               .With(GET(it.comparison), RatioShape()));
}

Shape<model::Crossover> CrossoverShape() {
  return Shape<model::Crossover>()
      .Key("param", GET(report.sweeps[it.sweep].param))
      .Key("steady", GET(it.steady), RaceShape())
      .Key("with_transfers", GET_IF(it.with_transfers, *it.with_transfers),
           RaceShape());
}

const char* RepaymentOutcome(const model::Repayment& repayment) {
  if (repayment.runs) return "repaid";
  return repayment.verdict == model::Verdict::kSlower ? "never" : "undecided";
}

Shape<model::BreakEven> BreakEvenShape() {
  const auto repayment = Shape<model::Repayment>("repayment")
                             .Key("outcome", GET(RepaymentOutcome(it)))
                             .Key("saving_s", GET(it.saving))
                             .Key("runs", GET(Amount(it.runs)))
                             .Key("runs_low", GET(Amount(it.fewest)))
                             .Key("runs_high", GET(Amount(it.most)));
  return Shape<model::BreakEven>()
      .With(GET(it.baseline), BaselineShape())
      .Key("delay_s", GET(it.delay))
      .Key("steady", GET(it.steady), repayment)
      .Key("with_transfers", GET_IF(it.with_transfers, *it.with_transfers),
           repayment);
}

Shape<model::GpuPair> GpuPairShape() {
  const auto side = Shape<model::ScriptSide>("script_side")
                        .Key("time_s", GET(it.time))
                        .Key("outside_s", GET(it.outside))
                        .Key("gpu_load", GET(it.gpu_load));
  const auto probed =
      Shape<model::ProbedTime>("probed_time")
          .Key("probe_case_id", GET(report.CaseAt(it.probe).id()))
          .Key("time_s", GET(it.time));
  return Shape<model::GpuPair>()
      .With(GET(it.comparison), RatioShape())
      .Key("with_gpu", GET(it.gpu), side)
      .Key("without_gpu", GET(it.cpu), side)
      .Key("gpu_use", GET(wording::GpuUseName(it.use)))
      .Key("start_up", GET_IF(it.start_up, *it.start_up), probed)
      .Key("launch", GET_IF(it.launch, *it.launch), probed)
      .Key("awaited_launch", GET_IF(it.awaited_launch, *it.awaited_launch),
           probed)
      .Key("likely_cause",
           GET_IF(it.likely_cause, wording::CauseName(*it.likely_cause)))
      .Key("inferred", GET_IF(it.likely_cause, true));
}

Shape<model::ModelGap> ModelGapShape() {
  return Shape<model::ModelGap>()
      .With(GET(it.comparison), RatioShape())
      .With(GET(layers::WholeGap(report, it)), LayerGapShape());
}

// In the order of Reach and of Trap.
constexpr const char* kReaches[] = {
    "at_limit",     "unclear",           "far_below", "may_be_cached",
    "beyond_probe", "few_probe_threads", "no_probe",  "no_gpu_probe"};
static_assert(std::size(kReaches) ==
              static_cast<size_t>(model::Reach::kNoGpuProbe) + 1);
constexpr const char* kTraps[] = {"swapping", "layers_on_cpu",
                                  "vector_instructions", "throttling",
                                  "slowing"};
static_assert(std::size(kTraps) ==
              static_cast<size_t>(model::Trap::kSlowing) + 1);

Shape<model::TokenCeiling> CeilingShape() {
  return Shape<model::TokenCeiling>()
      .Key("reach", GET(kReaches[static_cast<size_t>(it.reach)]))
      .Key("token_bytes", GET(it.bytes))
      .Key("limit", GET_IF(it.limit, *it.limit), LimitShape())
      .Key("cure", GET_IF(it.more_threads, *it.more_threads), RatioShape());
}

Shape<model::DepthCost> DepthCostShape() {
  return Shape<model::DepthCost>()
      .With(GET(it.slower), RatioShape())
      .Key("from_depth", GET(Amount(it.from)))
      .Key("to_depth", GET(Amount(it.to)))
      .Key("bytes_ratio", GET(it.by_bytes))
      .Key("bytes_explain", GET(it.bytes_explain));
}

Shape<model::TokenTrap> TrapShape() {
  return Shape<model::TokenTrap>()
      .Key("trap", GET(kTraps[static_cast<size_t>(it.kind)]))
      .Key("growth_by_depth",
           GET_IF(it.kind >= model::Trap::kThrottling, it.by_depth));
}

template <typename Figures>
Shape<model::Finding> IfItIs(Shape<Figures> shape) {
  return Shape<model::Finding>().With(
      GET_IF(std::holds_alternative<Figures>(it.figures),
             std::get<Figures>(it.figures)),
      std::move(shape));
}

// In the order of Finding::figures.
constexpr const char* kKinds[] = {"bound",      "crossover", "break_even",
                                  "cpu_vs_gpu", "layers",    "ceiling",
                                  "depth",      "trap"};
static_assert(std::size(kKinds) ==
              std::variant_size_v<decltype(model::Finding::figures)>);

std::string SentenceOf(const model::Report& report,
                       const model::Finding& finding) {
  const wording::FindingText text = wording::TextOf(report, finding);
  return absl::StrCat(text.subject, ": ", text.body);
}

}  // namespace

Shape<model::Finding> FindingShape() {
  return Shape<model::Finding>("finding", {"Each kind has its own figures: see "
                                           "docs/methods/explanations.md."})
      .Key("kind", GET(kKinds[it.figures.index()]), {Required()})
      .With(GET(explain::SubjectOf(it)), ResultKeyShape(), {Required()})
      .Key("headline", GET(it.headline), {Required()})
      .Key("alike", GET_IF(it.headline, it.alike))
      .Key("sentence", GET(SentenceOf(report, it)), {Required()})
      .With(GET(it), IfItIs(BoundShape()))
      .With(GET(it), IfItIs(CrossoverShape()))
      .With(GET(it), IfItIs(BreakEvenShape()))
      .With(GET(it), IfItIs(GpuPairShape()))
      .With(GET(it), IfItIs(ModelGapShape()))
      .With(GET(it), IfItIs(CeilingShape()))
      .With(GET(it), IfItIs(DepthCostShape()))
      .With(GET(it), IfItIs(TrapShape()));
}

}  // namespace boardbench::document

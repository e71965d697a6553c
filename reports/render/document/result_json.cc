// An item of the `results` of results.json.
#include <map>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "reports/analysis/compare/fleet.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/measure/board_state.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/document/parts.h"
#include "reports/wording/board_text.h"
#include "reports/wording/wording.h"

namespace boardbench::document {
namespace {

std::pair<std::string_view, Seconds> PhaseEntry(const model::Phase& phase) {
  return {phase.name, phase.time};
}

std::pair<std::string_view, double> MetricEntry(const model::Metric& metric) {
  return {metric.name, metric.value};
}

std::map<std::string, model::Metric> Described(
    const std::vector<model::Metric>& metrics) {
  std::map<std::string, model::Metric> described;
  for (const model::Metric& metric : metrics) {
    if (!metric.unit.empty() || !metric.better.empty())
      described[metric.name] = metric;
  }
  return described;
}

Shape<model::Measurement> FiguresShape() {
  return Shape<model::Measurement>()
      .Key("median_s", GET(it.time.value),
           {Positive(), "Of one operation: the median of the rounds' medians."})
      .With(GET(it.time),
            IntervalShape(
                "ci_low_s", "ci_high_s",
                {Positive(), "Of its 95% interval, which needs 6 rounds."}))
      .Key("cpu_s", GET(it.cpu),
           {"User and system time of one operation, over all its threads."})
      .Key("p50_s", GET(measure::PercentileOf(it, 50)),
           {Positive(),
            "Over the samples of all rounds. Each percentile is there only if "
            "they support it. With `interval` or `streams` it is the worst "
            "stream's, from a frame's arrival."})
      .Key("p90_s", GET(measure::PercentileOf(it, 90)), {Positive()})
      .Key("p99_s", GET(measure::PercentileOf(it, 99)), {Positive()})
      .Key("phases_s", GET(Mapped(it.phases, PhaseEntry)),
           {"Those that took place of start, init, compile, setup, upload, "
            "first and download."})
      .Key("cold_s", GET(it.cold), {"The sum of phases_s."})
      .Key("inputs_s", GET(it.inputs), {"The time to make the inputs."})
      .Key("peak_memory_bytes", GET(it.peak_memory_bytes))
      .Key("batch", GET(it.batch),
           {Positive(), "Operations timed together in one sample."})
      .Key("input_digest", GET(it.input_digest),
           {UnlessEmpty(), "The inputs' SHA-256."})
      .Key("verified", GET(it.verified),
           {"Whether every round passed a check."})
      .Key("metrics", GET(Mapped(it.metrics, MetricEntry)))
      .Key("metric_info", GET(Described(it.metrics)),
           Shape<model::Metric>("metric_info")
               .Key("unit", GET(it.unit), {UnlessEmpty()})
               .Key("better", GET(it.better),
                    {UnlessEmpty(), OneOf("higher lower")}),
           {UnlessEmpty()})
      .Key("counters", GET(it.counters),
           {UnlessEmpty(),
            "An accelerator's calls (see docs/reference/cuda.md), or a probe's "
            "data_sheet_gflops."})
      .Key("details", GET(it.details),
           {"What really ran, with every value where rounds disagree."})
      .Key(
          "caveats", GET(it.caveats),
          {UnlessEmpty(),
           "What makes the figures less than they seem: fallback, timing_only, "
           "dropped_frames, made_up_input, partial_accuracy, "
           "doubtful_accuracy, "
           "impossible_time, gpu_unused, "
           "cleanup, outputs, vector_instructions, swapping, computes_wrongly, "
           "answers_differ."});
}

Shape<model::Measurement> ModelShape() {
  return Shape<model::Measurement>()
      .Key("load_s", GET(measure::LoadTime(it)),
           {"Making a model ready, once its runtime has started."})
      .Key("first_s", GET(measure::FirstTime(it)),
           {"A model's first inference, or a language model's first request."})
      .Key("throughput_per_s", GET(measure::Throughput(it)),
           {Positive(), "A model's inputs a second."})
      .Key("accuracy", GET(measure::AccuracyOf(it)),
           {"The share of labelled inputs that a model got right."});
}

Shape<model::LanguageFigures> LanguageShape() {
  return Shape<model::LanguageFigures>(
             "language",
             {"A language model's. Its operation is one generated token, and "
              "its percentiles are of the times between tokens."})
      .Key("decode_tokens_per_s", GET(it.decode_per_s), EstimateShape(),
           {Required()})
      .Key("ttft_s", GET_IF(it.ttft_s, *it.ttft_s), EstimateShape(),
           {"From the request to the first token."})
      .Key("prefill_tokens_per_s", GET_IF(it.prefill_per_s, *it.prefill_per_s),
           EstimateShape())
      .Key("pace", GET_IF(it.pace, *it.pace),
           Shape<model::AnswerPace>("pace",
                                    {"The time between tokens in an answer's "
                                     "first third and in its last."})
               .Key("early_s", GET(it.early), {Required()})
               .Key("late_s", GET(it.late), {Required()})
               .Key("growth", GET(it.growth), EstimateShape(), {Required()})
               .Key("early_mhz", GET(it.early_mhz))
               .Key("late_mhz", GET(it.late_mhz)))
      .Key("against_widest",
           GET_IF(it.against_widest && it.against_widest->agreement,
                  *it.against_widest),
           Shape<model::AgreementWithWidest>(
               "against_widest",
               {"With the model's file that has most bits a weight."})
               .With(GET(it.widest), BaselineShape(), {Required()})
               .Key("agreement", GET(*it.agreement), AgreementShape(),
                    {Required()}))
      .Key("dispute", GET_IF(it.dispute, *it.dispute),
           Shape<model::Dispute>(
               "dispute", {"Another result of the same file guesses otherwise, "
                           "so this one is not verified or ranked."})
               .With(GET(it.other), BaselineShape(), {Required()})
               .Key("agreement", GET(it.agreement), AgreementShape(),
                    {Required()})
               .Key("outvoted", GET(it.outvoted),
                    {Required(),
                     "A majority tells that this is the wrong one."}));
}

std::vector<std::pair<std::string, size_t>> CountsByMark(
    const model::BoardState& board) {
  std::vector<std::pair<std::string, size_t>> counts;
  for (const auto& [kind, marked] : board.marks) {
    if (v1::Mark::Kind_IsValid(kind))
      counts.emplace_back(absl::AsciiStrToLower(v1::Mark::Kind_Name(kind)),
                          marked.rounds);
  }
  return counts;
}

Shape<model::BoardState> BoardShape() {
  return Shape<model::BoardState>("board", {"Clocks and load while sampling."})
      .Key("cpu_mhz", GET(it.cpu_mhz))
      .Key("gpu_mhz", GET(it.gpu_mhz))
      .Key("gpu_load", GET(it.gpu_load))
      .Key("max_temp_c", GET(it.max_temp_c))
      .Key("marked_rounds", GET(CountsByMark(it)), {Required()});
}

// A result that has a measurement.
struct Measured {
  size_t index = 0;
  const v1::Case& spec;
  const model::Measurement& figures;
  const model::BoardState& board = figures.board;
};

Shape<Measured> EnergyShape() {
  return Shape<Measured>(
             "energy",
             {Rule(
                 R"("patternProperties": {"^operations_per_j$|_per_w$": {"type": "number"}})")})
      .Key("not_measured",
           GET_IF(!it.board.energy, wording::EnergyMissingText(it.board)),
           {"The reason, in place of all other keys."})
      .With(GET_IF(it.board.energy, *it.board.energy),
            Shape<model::Energy>()
                .Key("scope", GET(it.source.scope()))
                .Key("rails", GET(it.source.rails()))
                .Key("mean_w", GET(it.watts.value))
                .Key("idle_w", GET(it.idle_w))
                .Key("joules", GET(it.joules.value), {"For one operation."})
                .Key("joules_above_idle", GET(it.joules_above_idle))
                .With(GET(it.joules), IntervalShape("ci_low_j", "ci_high_j")))
      .WithEntries(
          GET_IF(it.board.energy,
                 measure::WorkPerWatt(it.spec.work(), *it.board.energy)))
      .With(GET_IF(it.board.energy && it.board.energy->against_least,
                   *it.board.energy->against_least),
            Shape<model::Comparison>()
                .Key("baseline_device", GET(report.results[it.baseline].device),
                     {"It took least in that scope."})
                .Key("ratio", GET(it.ratio.value))
                .With(GET(it.ratio),
                      IntervalShape("ratio_ci_low", "ratio_ci_high")));
}

Shape<model::Sustained> SustainedShape() {
  return Shape<model::Sustained>(
             "sustained",
             {"With `duration`: the medians over `window_s` at either end."})
      .Key("length_s", GET(it.length), {Required()})
      .Key("window_s", GET(it.window), {Required()})
      .Key("first_s", GET(it.first), {Required()})
      .Key("last_s", GET(it.last), {Required()})
      .Key("throttled",
           GET_IF(it.throttling_known, it.until_throttling.has_value()))
      .Key("until_throttling_s", GET(it.until_throttling));
}

Shape<model::Load> LoadShape() {
  return Shape<model::Load>("load", {"With `interval`, `streams` or `beside`."})
      .Key("streams", GET(it.streams), {Required()})
      .Key("stream_per_s", GET(it.rate), EstimateShape(),
           {"Operations a second of the worst stream."})
      .Key("arrivals_per_s", GET_IF(it.arrivals, it.arrivals->rate),
           {"For each stream."})
      .Key("dropped_frames", GET_IF(it.arrivals, it.arrivals->dropped),
           {"A fraction of all frames."})
      .Key("keeps_up", GET_IF(it.arrivals, !it.drops_frames()),
           {"No stream dropped over 1%."})
      .Key("max_streams", GET(it.max_streams))
      .Key("streams_bound", GET(it.streams_bound),
           {UnlessEmpty(), "What stopped the search."})
      .Key("slowdown", GET_IF(it.slowdown, *it.slowdown), EstimateShape(),
           {"Its time beside the load, over its time alone."});
}

Shape<Measured> MeasuredShape() {
  return Shape<Measured>()
      .With(GET(it.figures), FiguresShape())
      .Key("precision",
           GET_IF(it.spec.has_task(), measure::PrecisionOf(it.spec)),
           {UnlessEmpty(),
            "Of a model's arithmetic, or the type of most of a language "
            "model's weights."})
      .With(GET_IF(it.spec.has_task(), it.figures), ModelShape())
      .Key("language", GET_IF(it.figures.language, *it.figures.language),
           LanguageShape())
      .With(GET_IF(!it.figures.profile.empty(),
                   layers::LayersOf(report, it.index)),
            LayersShape())
      .Key("layers_missing", GET(it.figures.why_no_layers),
           {UnlessEmpty(), "Why a model has no layers."})
      .Key("board", GET(it.board), BoardShape())
      .Key("energy", GET(it), EnergyShape())
      .Key("load", GET_IF(it.figures.load.any(), it.figures.load), LoadShape())
      .Key("sustained", GET_IF(it.board.sustained, *it.board.sustained),
           SustainedShape())
      .Key("against_baseline",
           GET_IF(report.fleet.against_baseline[it.index],
                  *report.fleet.against_baseline[it.index]),
           RatioShape(), {"Against the same case on fleet.baseline_device."})
      .Key("per_price", GET(compare::WorkPerPrice(report, it.index)),
           {UnlessEmpty(), "Rates over the device's price."});
}

Shape<model::Result> EndShape() {
  return Shape<model::Result>()
      .Key("status", GET(wording::StatusName(it.status)),
           {Required(), Stored(),
            OneOf("ok wrong failed timeout unsupported unreachable cancelled "
                  "running queued")})
      .Key("reason", GET(wording::ReasonText(it.reason)),
           {UnlessEmpty(), Stored()})
      .Key("stop_reason", GET(wording::StopReasonName(it.stop_reason)),
           {UnlessEmpty(), Stored(),
            OneOf("precision decided budget max_rounds")})
      .Key("outputs", GET(it.outputs),
           Shape<v1::OutputFile>("output")
               .Key("name", GET(it.name()), {Required()})
               .Key("size_bytes", GET(it.size_bytes()), {Required()}),
           {UnlessEmpty(), Stored(), "The files that came back."});
}

std::vector<TimedRound> Timed(const model::Rounds::List& rounds,
                              const model::Result& result) {
  auto median_s = result.round_medians.begin();
  return Mapped(rounds, [&](const v1::Round& round) {
    return TimedRound{round, *median_s++};
  });
}

constexpr char kResultRules[] = R"(
      "dependentRequired": {"ci_low_s": ["ci_high_s", "median_s"], "ci_high_s": ["ci_low_s"],
        "median_s": ["rounds", "phases_s", "verified", "metrics"]},
      "if": {"properties": {"status": {"const": "ok"}}},
      "then": {"required": ["median_s"], "not": {"required": ["reason"]}},
      "else": {"required": ["reason"]})";

}  // namespace

Shape<size_t> ResultShape() {
  return Shape<size_t>("result", {Rule(kResultRules)})
      .Key("device", GET(report.results[it].device), {Required()})
      .With(GET(report.CaseAt(it)), CaseIdentityShape(), {Required()})
      .With(GET(report.results[it]), EndShape(), {Required()})
      .With(GET_IF(report.results[it].measurement,
                   Measured{it, report.CaseAt(it), report.MeasurementAt(it)}),
            MeasuredShape())
      .Key("rounds",
           GET(Timed(*report.results[it].rounds.Borrow(), report.results[it])),
           RoundShape(), {UnlessEmpty(), "In the order they ran."});
}

}  // namespace boardbench::document

// An item of a result's `rounds`. Each key but `median_s` is read back into the
// field of its name. They are most of a file, and reflection is too slow to
// write them.
#include <algorithm>
#include <cmath>
#include <vector>

#include "reports/render/document/parts.h"

namespace boardbench::document {
namespace {

Shape<v1::Reading> ReadingShape() {
  return Shape<v1::Reading>("reading")
      .Key("at_s", GET_IF(it.has_at_s(), it.at_s()))
      .Key("cpu_mhz", GET_IF(it.has_cpu_mhz(), it.cpu_mhz()))
      .Key("gpu_mhz", GET_IF(it.has_gpu_mhz(), it.gpu_mhz()))
      .Key("cpu_load", GET_IF(it.has_cpu_load(), it.cpu_load()))
      .Key("gpu_load", GET_IF(it.has_gpu_load(), it.gpu_load()))
      .Key("max_temp_c", GET_IF(it.has_max_temp_c(), it.max_temp_c()))
      .Key("throttled", GET_IF(it.has_throttled(), it.throttled()))
      .Key("power_w", GET_IF(it.has_power_w(), it.power_w()));
}

// One of a trace's two lists, which are pairs and must stay in step.
std::vector<double> InStep(
    const google::protobuf::RepeatedField<double>& own,
    const google::protobuf::RepeatedField<double>& other) {
  std::vector<double> kept;
  kept.reserve(own.size());
  for (int i = 0; i < std::min(own.size(), other.size()); ++i) {
    if (std::isfinite(own[i]) && std::isfinite(other[i]))
      kept.push_back(own[i]);
  }
  return kept;
}

Shape<v1::PowerTrace> PowerTraceShape() {
  return Shape<v1::PowerTrace>("power_trace")
      .Key("source", GET_IF(it.has_source(), it.source()))
      .Key("at_s", GET(InStep(it.at_s(), it.watts())), {UnlessEmpty()})
      .Key("watts", GET(InStep(it.watts(), it.at_s())), {UnlessEmpty()})
      .Key("averaged", GET_IF(it.averaged(), true))
      .Key("idle_w", GET_IF(it.has_idle_w(), it.idle_w()));
}

Shape<v1::Telemetry> TelemetryShape() {
  return Shape<v1::Telemetry>("telemetry",
                              {"See Telemetry in proto/device.proto."})
      .Key("readings", GET(it.readings()), ReadingShape(), {UnlessEmpty()})
      .Key("marks", GET(it.marks()), {UnlessEmpty()})
      .Key("throttled_at_s",
           GET_IF(it.has_throttled_at_s(), it.throttled_at_s()))
      .Key("sensor", GET_IF(it.has_sensor(), it.sensor()), PowerTraceShape())
      .Key("meter", GET_IF(it.has_meter(), it.meter()), PowerTraceShape())
      .Key("idle_from_s", GET_IF(it.has_idle_from_s(), it.idle_from_s()))
      .Key("idle_to_s", GET_IF(it.has_idle_to_s(), it.idle_to_s()));
}

std::vector<double> FiniteTimes(
    const google::protobuf::RepeatedField<float>& times) {
  return stats::Finite(std::vector<double>(times.begin(), times.end()));
}

// They must stay in step with the tokens, so one that is no number is 0.
std::vector<double> ChancesOf(const v1::Guess& guess) {
  return Mapped(guess.probabilities(), [](double chance) {
    return std::isfinite(chance) ? chance : 0;
  });
}

Shape<v1::Guess> GuessShape() {
  return Shape<v1::Guess>("guess",
                          {"The likeliest tokens at one place in a text."})
      .Key("tokens", GET(it.tokens()), {"The CRC-32 of each one's bytes."})
      .Key("probabilities", GET(ChancesOf(it)));
}

Shape<v1::Stream> StreamShape() {
  return Shape<v1::Stream>("stream", {"One instance of a model."})
      .Key("frames", GET(it.frames()), {"Served or dropped."})
      .Key("dropped", GET(it.dropped()))
      .Key("span_s", GET(it.span_s()))
      .Key("latencies_s", GET(FiniteTimes(it.latencies_s())),
           {"From a frame's arrival to its result."});
}

Shape<v1::Round> SamplesShape() {
  return Shape<v1::Round>()
      .Key("samples_s", GET(it.samples_s()),
           {Required(), Rule(R"("minItems": 1)"), "Seconds per operation."})
      .Key("warmup_s", GET(it.warmup_s()), {"The samples that do not count."})
      .Key("batch", GET(std::max<uint64_t>(it.batch(), 1)),
           {Positive(), "Operations timed together in one sample."})
      .Key("phases_s", GET(it.phases_s()))
      .Key("inputs_s", GET_IF(it.has_inputs_s(), it.inputs_s()))
      .Key("charged_s", GET_IF(it.charged_s() > 0, it.charged_s()),
           {"The time taken from the budget."})
      .Key("sampling_at_s", GET_IF(it.has_sampling_at_s(), it.sampling_at_s()),
           {"When sampling began, on the monotonic clock of `boot_id`."})
      .Key("boot_id", GET(it.boot_id()), {UnlessEmpty()})
      .Key("peak_memory_bytes",
           GET_IF(it.has_peak_memory_bytes(), it.peak_memory_bytes()))
      .Key("input_digest", GET(it.input_digest()), {UnlessEmpty()})
      .Key("verified", GET(it.verified()))
      .Key("metrics", GET(it.metrics()), {"No rates."})
      .Key("counters", GET(it.counters()), {UnlessEmpty()})
      .Key("details", GET(it.details()))
      .Key("caveats", GET(it.caveats()), {UnlessEmpty()})
      .Key("predictions", GET(it.predictions()),
           {UnlessEmpty(),
            "A classifier's class for each input; -1 is a background class."})
      .Key("correct", GET(it.correct()),
           {UnlessEmpty(), "With labels: whether each of those is right."})
      .Key("boxes", GET(it.boxes()),
           {UnlessEmpty(),
            "A detector's, for the first inputs: each one's count, then for "
            "each box its class, score, left, top, width and height, in "
            "4096ths."})
      .Key("masks", GET(it.masks()),
           {UnlessEmpty(),
            "A segmenter's, for the first inputs: the side of a square grid, "
            "then its rows as pairs of a class and a length."})
      .Key("left_out", GET(it.left_out()),
           {UnlessEmpty(),
            "Each score but accuracy without each of up to ten groups of "
            "the inputs."})
      .Key("profile", GET_IF(it.has_profile(), it.profile()),
           {"What a model's `layers` are computed from."})
      .Key("streams", GET(it.streams()), StreamShape(), {UnlessEmpty()})
      .Key(
          "token_gaps_s", GET(FiniteTimes(it.token_gaps_s())),
          {UnlessEmpty(), "A language model's times between tokens, in order."})
      .Key("guesses", GET(it.guesses()), GuessShape(), {UnlessEmpty()})
      .Key("alone_s", GET_IF(it.has_alone_s(), it.alone_s()),
           {"With `beside`: the mean sample of a process without the load."})
      .Key("cpu_s", GET_IF(it.has_cpu_s(), it.cpu_s()),
           {"User and system time of one operation."})
      .Key("preemptions", GET_IF(it.preemptions() > 0, it.preemptions()),
           {"How often in one operation the kernel took a core away."})
      .Key("reference_kernel_s",
           GET_IF(it.has_reference_kernel_s(), it.reference_kernel_s()),
           {"The agent's fixed kernel, timed around the round. It "
            "compares only within the device's `reference_kernel_version`."})
      .Key("telemetry", GET_IF(it.has_telemetry(), it.telemetry()),
           TelemetryShape());
}

}  // namespace

Shape<TimedRound> RoundShape() {
  return Shape<TimedRound>("round", {"One fresh process."})
      .Key("block", GET(it.round.block()),
           {"Rounds of different cases with one block number are pairs."})
      .Key("median_s", GET(it.median_s), {Positive()})
      .With(GET(it.round), SamplesShape(), {Required()});
}

}  // namespace boardbench::document

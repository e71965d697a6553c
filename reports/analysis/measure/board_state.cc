#include "reports/analysis/measure/board_state.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "common/stats/power_trace.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"

namespace boardbench::measure {
namespace {

// On the device's clock.
struct Window {
  double from_s = 0;
  double to_s = 0;
};

double Batch(const v1::Round& round) {
  return std::max<double>(round.batch(), 1);
}

// What one operation for each of the samples took on the clock. A paced round
// has pauses, which are in no sample.
double Elapsed(const v1::Round& round, std::span<const double> samples) {
  const std::optional<double> period = PacedPeriod(round);
  return period ? *period * static_cast<double>(samples.size())
                : std::accumulate(samples.begin(), samples.end(), 0.0);
}

double Elapsed(const v1::Round& round,
               const google::protobuf::RepeatedField<double>& samples) {
  return Elapsed(round,
                 std::span<const double>(samples.data(), samples.size()));
}

Window SteadyWindow(const v1::Round& round) {
  const double from_s =
      round.sampling_at_s() + Elapsed(round, round.warmup_s()) * Batch(round);
  return {from_s, from_s + Elapsed(round, round.samples_s()) * Batch(round)};
}

void AddReadings(std::span<const v1::Round> rounds, model::BoardState& state) {
  std::vector<double> cpu_mhz;
  std::vector<double> gpu_mhz;
  std::vector<double> gpu_load;
  const auto keep = [](bool known, double value, std::vector<double>& values) {
    if (known && std::isfinite(value)) values.push_back(value);
  };
  for (const v1::Round& round : rounds) {
    const Window window = SteadyWindow(round);
    for (const v1::Reading& reading : round.telemetry().readings()) {
      if (reading.has_max_temp_c() && std::isfinite(reading.max_temp_c())) {
        state.max_temp_c =
            std::max(state.max_temp_c.value_or(reading.max_temp_c()),
                     reading.max_temp_c());
      }
      // Before and after it, the clocks are those of an idle board.
      if (reading.at_s() < window.from_s || reading.at_s() > window.to_s)
        continue;
      keep(reading.has_cpu_mhz(), reading.cpu_mhz(), cpu_mhz);
      keep(reading.has_gpu_mhz(), reading.gpu_mhz(), gpu_mhz);
      keep(reading.has_gpu_load(), reading.gpu_load(), gpu_load);
    }
  }
  state.cpu_mhz = MedianIfAny(cpu_mhz);
  state.gpu_mhz = MedianIfAny(gpu_mhz);
  state.gpu_load = MedianIfAny(gpu_load);
}

void AddMarks(std::span<const v1::Round> rounds, model::BoardState& state) {
  for (const v1::Round& round : rounds) {
    std::set<v1::Mark::Kind> counted;
    for (const v1::Mark& mark : round.telemetry().marks()) {
      if (!counted.insert(mark.kind()).second) continue;
      model::MarkedRounds& marked = state.marks[mark.kind()];
      if (marked.rounds++ == 0) marked.detail = mark.detail();
    }
  }
}

std::optional<double> SteadyWatts(const v1::Round& round,
                                  const v1::PowerTrace& trace) {
  if (!round.has_sampling_at_s()) return std::nullopt;
  const Window window = SteadyWindow(round);
  // Until then the sensor still shows some of what came before the samples.
  const double settled_s = round.sampling_at_s() + trace.source().lag_s();
  return stats::MeanWatts(trace, std::max(window.from_s, settled_s),
                          window.to_s);
}

// The mean, not the median: a slow sample takes its energy too.
double MeanOperation(const v1::Round& round) {
  return Elapsed(round, round.samples_s()) / round.samples_s_size();
}

using PowerSource = const v1::PowerTrace& (v1::Telemetry::*)() const;

std::optional<model::Energy> MeasureEnergy(std::span<const v1::Round> rounds,
                                           PowerSource trace_of) {
  model::Energy energy;
  std::vector<double> watts;
  std::vector<double> joules;
  std::vector<double> above_idle;
  for (const v1::Round& round : rounds) {
    const v1::PowerTrace& trace = (round.telemetry().*trace_of)();
    const std::optional<double> mean_w = SteadyWatts(round, trace);
    if (!mean_w) continue;
    const double operation_s = MeanOperation(round);
    energy.source = trace.source();
    watts.push_back(*mean_w);
    joules.push_back(*mean_w * operation_s);
    if (trace.has_idle_w() && std::isfinite(trace.idle_w())) {
      energy.idle_w = trace.idle_w();
      above_idle.push_back((*mean_w - trace.idle_w()) * operation_s);
    }
  }
  // Only the slowest rounds lasting long enough would bias the figure.
  if (2 * watts.size() <= rounds.size()) return std::nullopt;
  energy.watts = stats::EstimateMedian(watts);
  energy.joules = stats::EstimateMedian(joules);
  energy.joules_above_idle = MedianIfAny(above_idle);
  return energy;
}

std::optional<model::Sustained> MeasureSustained(const v1::Round& round) {
  // A fast first minute is the point here, so warm-up stays in.
  std::vector<double> samples(round.warmup_s().begin(), round.warmup_s().end());
  samples.insert(samples.end(), round.samples_s().begin(),
                 round.samples_s().end());
  model::Sustained sustained{
      .length = Seconds(Elapsed(round, samples) * Batch(round))};
  if (samples.size() < 2 || !std::isfinite(sustained.length.count()))
    return std::nullopt;
  sustained.window =
      std::min<Seconds>(std::chrono::minutes(1), sustained.length / 3);
  const auto median_of_window = [&] {
    size_t count = 0;
    for (Seconds covered{};
         covered < sustained.window && count < samples.size();) {
      covered +=
          Seconds(Elapsed(round, std::span(samples).subspan(count++, 1)) *
                  Batch(round));
    }
    return Seconds(
        stats::Median(std::span(samples).first(std::max<size_t>(count, 1))));
  };
  sustained.first = median_of_window();
  std::reverse(samples.begin(), samples.end());
  sustained.last = median_of_window();

  const v1::Telemetry& telemetry = round.telemetry();
  sustained.throttling_known =
      std::any_of(telemetry.readings().begin(), telemetry.readings().end(),
                  std::mem_fn(&v1::Reading::has_throttled));
  if (telemetry.has_throttled_at_s()) {
    const double from_s =
        round.has_sampling_at_s() || telemetry.readings().empty()
            ? round.sampling_at_s()
            : telemetry.readings(0).at_s();
    sustained.until_throttling =
        Seconds(std::max(0.0, telemetry.throttled_at_s() - from_s));
  }
  return sustained;
}

void NoteWhyNoEnergy(const v1::Round& round, model::BoardState& state) {
  const v1::Telemetry& telemetry = round.telemetry();
  if (!telemetry.has_sensor()) return;
  state.source_missing =
      (telemetry.has_meter() ? telemetry.meter() : telemetry.sensor())
          .source()
          .missing();
  state.why_no_energy =
      !state.source_missing.empty() ? model::WhyNoEnergy::kNoSource
      : !round.has_sampling_at_s()  ? model::WhyNoEnergy::kSamplesUntimed
      : telemetry.has_idle_from_s() ? model::WhyNoEnergy::kTooFewReadings
                                    : model::WhyNoEnergy::kRoundsTooShort;
}

}  // namespace

model::BoardState SummarizeBoard(std::span<const v1::Round> rounds,
                                 bool sustained) {
  model::BoardState state;
  AddReadings(rounds, state);
  AddMarks(rounds, state);
  state.energy = MeasureEnergy(rounds, &v1::Telemetry::meter);
  // A meter that fails is not made up for: it was meant to give one scope to
  // all.
  if (!state.energy && !rounds.back().telemetry().has_meter())
    state.energy = MeasureEnergy(rounds, &v1::Telemetry::sensor);
  if (!state.energy) NoteWhyNoEnergy(rounds.back(), state);
  if (sustained) state.sustained = MeasureSustained(rounds.back());
  return state;
}

double JoulesOf(const v1::Round& round) {
  const v1::Telemetry& telemetry = round.telemetry();
  return SteadyWatts(round, telemetry.has_meter() ? telemetry.meter()
                                                  : telemetry.sensor())
             .value_or(NAN) *
         MeanOperation(round);
}

std::map<std::string, double> WorkPerWatt(const v1::Work& work,
                                          const model::Energy& energy) {
  std::map<std::string, double> figures = {
      {"operations_per_j", 1 / energy.joules.value}};
  for (const auto& [rate, amount] : work.rates())
    figures[rate + "_per_w"] = amount / energy.joules.value;
  return figures;
}

bool WasThrottled(const model::Result& result) {
  return result.measurement &&
         result.measurement->board.marks.contains(v1::Mark::THROTTLED);
}

}  // namespace boardbench::measure

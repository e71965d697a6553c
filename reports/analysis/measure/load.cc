#include "reports/analysis/measure/load.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/stats/paired_change.h"
#include "reports/analysis/measure/case_rounds.h"
#include "reports/analysis/measure/critical_value.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/tail.h"
#include "workloads/catalog/params.h"

namespace boardbench::measure {
namespace {

template <typename Times>
std::vector<double> Credible(const Times& times) {
  std::vector<double> kept(times.begin(), times.end());
  std::erase_if(kept,
                [](double time) { return !std::isnormal(time) || time < 0; });
  return kept;
}

// The one round of a `duration` gives its stretches in place of rounds.
TimesByRound Stretches(std::span<const double> times) {
  constexpr size_t kCount = stats::kRoundsForInterval;
  if (times.size() < kCount) return {{times.begin(), times.end()}};
  TimesByRound stretches;
  for (size_t i = 0; i < kCount; ++i) {
    const auto part = times.first((i + 1) * times.size() / kCount)
                          .subspan(i * times.size() / kCount);
    stretches.emplace_back(part.begin(), part.end());
  }
  return stretches;
}

stats::Estimate BusyRate(const TimesByRound& samples) {
  std::vector<double> rates;
  for (const std::vector<double>& round : samples) {
    const double rate =
        round.size() / std::accumulate(round.begin(), round.end(), 0.0);
    if (std::isnormal(rate)) rates.push_back(rate);
  }
  return rates.empty() ? stats::Estimate{} : stats::EstimateMedian(rates);
}

// One instance of the model, over the rounds.
struct StreamRounds {
  std::vector<double> frames;
  std::vector<double> dropped;
  std::vector<double> rates;
  TimesByRound latencies;
};

double Sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<StreamRounds> StreamsOf(std::span<const v1::Round> rounds,
                                    double interval_s) {
  std::vector<StreamRounds> streams;
  for (const v1::Round& round : rounds) {
    size_t place = 0;
    for (const v1::Stream& seen : round.streams()) {
      if (place == streams.size()) streams.emplace_back();
      StreamRounds& own = streams[place++];
      own.frames.push_back(seen.frames());
      own.dropped.push_back(std::min(seen.dropped(), seen.frames()));
      own.latencies.push_back(Credible(seen.latencies_s()));
      const double rate =
          (own.frames.back() - own.dropped.back()) / seen.span_s();
      if (std::isnormal(rate) && rate > 0) own.rates.push_back(rate);
    }
    // A stored round may tell only how far apart its inferences began.
    const std::optional<double> period = PacedPeriod(round);
    if (place > 0 || !period || interval_s <= 0) continue;
    if (streams.empty()) streams.emplace_back();
    const double served = round.warmup_s_size() + round.samples_s_size() - 1;
    const double frames =
        std::max(served, std::round(served * *period / interval_s));
    if (!std::isfinite(frames)) continue;
    streams.front().frames.push_back(frames);
    streams.front().dropped.push_back(frames - served);
  }
  std::erase_if(streams,
                [](const StreamRounds& own) { return Sum(own.frames) == 0; });
  return streams;
}

// Over all frames, since a median would hide a bad round.
stats::Estimate DroppedShare(const StreamRounds& own, bool sustained) {
  const double frames = Sum(own.frames);
  const double share = Sum(own.dropped) / frames;
  const size_t rounds = own.frames.size();
  if (rounds < stats::kRoundsForInterval && !sustained) return {share};
  double variance = sustained ? share * (1 - share) * frames : 0;
  for (size_t i = 0; i < rounds && !sustained; ++i) {
    variance += std::pow(own.dropped[i] - share * own.frames[i], 2) * rounds /
                (rounds - 1);
  }
  const double reach =
      CriticalValue(std::max(rounds, stats::kRoundsForInterval) - 1,
                    stats::kFalseAlarms) *
      std::sqrt(variance) / frames;
  return {share, stats::Interval{std::max(0.0, share - reach),
                                 std::min(1.0, share + reach)}};
}

void AddArrivals(const std::vector<StreamRounds>& streams, double interval_s,
                 bool sustained, model::Load& load) {
  model::Arrivals arrivals{.rate = 1 / interval_s, .worst_dropped = {-1}};
  double frames = 0;
  for (const StreamRounds& own : streams) {
    frames += Sum(own.frames);
    arrivals.dropped += Sum(own.dropped);
    const stats::Estimate share = DroppedShare(own, sustained);
    if (share.value > arrivals.worst_dropped.value)
      arrivals.worst_dropped = share;
  }
  arrivals.dropped /= frames;
  const auto served = [&](double share) { return arrivals.rate * (1 - share); };
  load.rate = {served(arrivals.worst_dropped.value)};
  if (const auto& ends = arrivals.worst_dropped.interval)
    load.rate.interval = {served(ends->high), served(ends->low)};
  // A board that has slowed down by the end will not serve as it began.
  if (sustained && load.busy_rate.value < load.rate.value)
    load.rate = load.busy_rate;
  load.arrivals = arrivals;
}

void AddWorstRate(const std::vector<StreamRounds>& streams, model::Load& load) {
  std::optional<stats::Estimate> worst;
  for (const StreamRounds& own : streams) {
    if (own.rates.empty()) continue;
    const stats::Estimate rate = stats::EstimateMedian(own.rates);
    if (!worst || rate.value < worst->value) worst = rate;
  }
  if (worst) load.rate = *worst;
}

void AddTail(std::vector<TimesByRound> streams, bool sustained,
             model::Measurement& measured) {
  const TimesByRound* worst = nullptr;
  for (TimesByRound& times : streams) {
    if (sustained && times.size() == 1) times = Stretches(times.front());
    std::vector<model::Percentile> own = Percentiles(times);
    if (worst != nullptr &&
        (own.empty() || (!measured.percentiles.empty() &&
                         own.back().time <= measured.percentiles.back().time)))
      continue;
    worst = &times;
    measured.percentiles = std::move(own);
  }
  if (worst == nullptr) return;
  for (const std::vector<double>& round : *worst)
    measured.load.latencies += round.size();
  if (measured.load.latencies >= stats::kSamplesForP99)
    measured.load.p99 = EstimateP99(*worst);
}

void AddNeighbours(std::span<const v1::Round> rounds,
                   const TimesByRound& samples, model::Load& load) {
  std::vector<double> slowdowns;
  std::vector<double> bytes;
  for (size_t i = 0; i < rounds.size(); ++i) {
    if (rounds[i].has_peak_memory_bytes())
      bytes.push_back(rounds[i].peak_memory_bytes() + LoadMemoryOf(rounds[i]));
    if (!(rounds[i].alone_s() > 0) || samples[i].empty()) continue;
    const double slowdown =
        Sum(samples[i]) / samples[i].size() / rounds[i].alone_s();
    if (std::isnormal(slowdown)) slowdowns.push_back(slowdown);
  }
  if (!slowdowns.empty()) load.slowdown = stats::EstimateMedian(slowdowns);
  if (bytes.empty()) return;
  const auto [least, most] = std::ranges::minmax(bytes);
  load.memory_bytes = {stats::Median(bytes), stats::Interval{least, most}};
}

void AddLoadDrops(std::span<const v1::Round> rounds, bool sustained,
                  model::Measurement& measured) {
  // The rounds are about equally long, so they count alike.
  constexpr double kFrames = 1e6;
  StreamRounds load;
  for (const v1::Round& round : rounds) {
    if (const std::optional<double> share = LoadDropsOf(round)) {
      load.frames.push_back(kFrames);
      load.dropped.push_back(kFrames * *share);
    }
  }
  if (load.frames.empty()) return;
  const stats::Estimate share = DroppedShare(load, sustained);
  measured.load.load_dropped = share;
  ReplaceMetric("load_dropped_frames", share.value, measured);
  if (share.value > model::kMostDropped) {
    measured.caveats["load_dropped_frames"] =
        absl::StrFormat("what ran beside it dropped %.3g%% of its own frames",
                        100 * share.value);
  }
}

void NoteDrops(model::Measurement& measured) {
  const model::Arrivals& arrivals = *measured.load.arrivals;
  ReplaceMetric("dropped_frames", arrivals.dropped, measured);
  if (!measured.load.drops_frames()) return;
  measured.caveats["dropped_frames"] = absl::StrFormat(
      "%s %.3g%% of its frames, and serves %.3g of %.3g a second",
      measured.load.streams > 1 ? "the worst stream drops" : "it drops",
      100 * arrivals.worst_dropped.value,
      arrivals.rate * (1 - arrivals.worst_dropped.value), arrivals.rate);
}

TimesByRound LastThird(std::span<const double> times) {
  return Stretches(times.subspan(times.size() * 2 / 3));
}

// What depends on the number of streams comes from these rounds alone. The
// model's answers and layers stay, since only its first round has them.
void MeasureAgain(std::span<const v1::Round> rounds, const v1::Case& spec,
                  model::Measurement& measured) {
  std::vector<double> medians(rounds.size());
  std::ranges::transform(rounds, medians.begin(), MedianSample);
  model::Measurement later = Measure(rounds, medians, spec);
  measured.time = measured.standing = later.time;
  measured.cpu = later.cpu;
  measured.peak_memory_bytes = later.peak_memory_bytes;
  measured.percentiles = std::move(later.percentiles);
  measured.load = std::move(later.load);
  measured.caveats.merge(later.caveats);
  for (const model::Metric& metric : later.metrics)
    ReplaceMetric(metric.name.c_str(), metric.value, measured);
}

}  // namespace

size_t RoundsAtEarlierNumbers(std::span<const v1::Round> rounds) {
  size_t earlier = rounds.size();
  while (earlier > 0 &&
         rounds[earlier - 1].streams_size() == rounds.back().streams_size())
    --earlier;
  return earlier;
}

void AddLoad(std::span<const v1::Round> rounds, const v1::Case& spec,
             model::Measurement& measured) {
  if (const size_t earlier = RoundsAtEarlierNumbers(rounds)) {
    MeasureAgain(rounds.subspan(earlier), spec, measured);
    return;
  }
  model::Load& load = measured.load;
  const bool sustained = spec.settings().has_duration_s() && rounds.size() == 1;
  const double interval_s = catalog::Params(spec.params()).Real("interval");
  TimesByRound samples;
  for (const v1::Round& round : rounds)
    samples.push_back(Credible(round.samples_s()));
  load.rate = load.busy_rate =
      sustained ? BusyRate(LastThird(samples.front())) : BusyRate(samples);
  AddNeighbours(rounds, samples, load);
  AddLoadDrops(rounds, sustained, measured);
  ReadSearch(rounds.back(), measured);

  std::vector<StreamRounds> streams = StreamsOf(rounds, interval_s);
  load.streams = std::max<size_t>(streams.size(), 1);
  if (!streams.empty() && std::isnormal(interval_s) && interval_s > 0) {
    AddArrivals(streams, interval_s, sustained, load);
    NoteDrops(measured);
  } else if (!sustained) {
    AddWorstRate(streams, load);
  }
  std::vector<TimesByRound> latencies;
  for (StreamRounds& own : streams) {
    if (!own.latencies.empty()) latencies.push_back(std::move(own.latencies));
  }
  // The mean of a batch says nothing about the tail of its operations.
  if (latencies.empty() &&
      std::ranges::none_of(
          rounds, [](const v1::Round& round) { return round.batch() > 1; }))
    latencies.push_back(std::move(samples));
  AddTail(std::move(latencies), sustained, measured);
}

}  // namespace boardbench::measure

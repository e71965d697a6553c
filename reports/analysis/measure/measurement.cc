#include "reports/analysis/measure/measurement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "reports/analysis/measure/load.h"
#include "reports/analysis/measure/round_keys.h"

namespace boardbench::measure {
namespace {

using NumberMap = google::protobuf::Map<std::string, double>;

std::map<std::string, double> MediansByName(
    std::span<const v1::Round> rounds,
    const NumberMap& (v1::Round::*field)() const) {
  std::map<std::string, std::vector<double>> values;
  for (const v1::Round& round : rounds) {
    for (const auto& [name, value] : (round.*field)()) {
      if (std::isfinite(value)) values[name].push_back(value);
    }
  }
  std::map<std::string, double> medians;
  for (const auto& [name, list] : values) medians[name] = stats::Median(list);
  return medians;
}

std::vector<model::Phase> Phases(std::span<const v1::Round> rounds) {
  std::vector<model::Phase> phases;
  for (const auto& [name, time] : MediansByName(rounds, &v1::Round::phases_s)) {
    if (time >= 0) phases.push_back({name, Seconds(time)});
  }
  std::stable_sort(phases.begin(), phases.end(),
                   [](const model::Phase& a, const model::Phase& b) {
                     return PhasePosition(a.name) < PhasePosition(b.name);
                   });
  return phases;
}

// Orders names by their stem, then by the number at their end.
auto NaturalKey(std::string_view name) {
  const size_t stem = name.find_last_not_of("0123456789") + 1;
  return std::tuple(name.substr(0, stem), name.size(), name);
}

// A model's graph gives its operations, where the suite does not.
std::vector<model::Metric> Metrics(std::span<const v1::Round> rounds,
                                   v1::Work work, const v1::Profile& profile,
                                   double median_s) {
  if (profile.flops() > 0)
    work.mutable_rates()->insert({"gflops", profile.flops() / 1e9});
  std::vector<model::Metric> metrics;
  for (const auto& [name, value] : MediansByName(rounds, &v1::Round::metrics)) {
    if (!work.rates().contains(name)) metrics.push_back({name, value});
  }
  for (const auto& [name, amount] : work.rates()) {
    const double rate = amount / median_s;
    if (std::isfinite(rate)) metrics.push_back({name, rate, /*is_rate=*/true});
  }
  std::sort(metrics.begin(), metrics.end(),
            [](const model::Metric& a, const model::Metric& b) {
              return NaturalKey(a.name) < NaturalKey(b.name);
            });
  return metrics;
}

std::map<std::string, std::string> Details(std::span<const v1::Round> rounds) {
  std::map<std::string, std::set<std::string>> seen;
  for (const v1::Round& round : rounds) {
    for (const auto& [name, value] : round.details()) seen[name].insert(value);
  }
  std::map<std::string, std::string> details;
  for (const auto& [name, values] : seen) {
    details[name] = absl::StrJoin(values, ", ");
  }
  return details;
}

// Counts take the upper median, which is one of them.
uint64_t MedianCount(std::vector<uint64_t> counts) {
  const auto middle = counts.begin() + counts.size() / 2;
  std::nth_element(counts.begin(), middle, counts.end());
  return *middle;
}

std::optional<double> MetricOf(const model::Measurement& measured,
                               std::string_view name) {
  for (const model::Metric& metric : measured.metrics) {
    if (metric.name == name) return metric.value;
  }
  return std::nullopt;
}

}  // namespace

size_t PhasePosition(std::string_view name) {
  constexpr std::array<std::string_view, 7> kOrder = {
      "start", "init", "compile", "setup", "upload", "first", "download"};
  return std::find(kOrder.begin(), kOrder.end(), name) - kOrder.begin();
}

bool IsTransferPhase(std::string_view name) {
  return name == "upload" || name == "download";
}

bool HasTransfers(const model::Measurement& measured) {
  return std::any_of(
      measured.phases.begin(), measured.phases.end(),
      [](const model::Phase& phase) { return IsTransferPhase(phase.name); });
}

std::optional<Seconds> LoadTime(const model::Measurement& measured) {
  std::optional<Seconds> sum;
  for (const model::Phase& phase : measured.phases) {
    if (phase.name == "compile" || phase.name == "setup")
      sum = sum.value_or(Seconds(0)) + phase.time;
  }
  return sum;
}

std::optional<Seconds> FirstTime(const model::Measurement& measured) {
  for (const model::Phase& phase : measured.phases) {
    if (phase.name == "first") return phase.time;
  }
  return std::nullopt;
}

bool IsAccelerated(const model::Measurement& measured) {
  return measured.calls.has_value();
}

model::Measurement Measure(std::span<const v1::Round> rounds,
                           std::span<const double> round_medians,
                           const v1::Case& spec) {
  model::Measurement measured{
      .time = stats::EstimateMedian(round_medians),
      .phases = Phases(rounds),
      .counters = MediansByName(rounds, &v1::Round::counters),
      .details = Details(rounds),
      .input_digest = rounds.front().input_digest(),
      .verified = true};
  measured.standing = measured.time;
  const auto profiled = std::ranges::find_if(rounds, &v1::Round::has_profile);
  const v1::Profile& profile =
      (profiled == rounds.end() ? rounds.front() : *profiled).profile();
  if (!profile.layers().empty()) measured.profile = profile.SerializeAsString();
  measured.profiled = Seconds(profile.inference_s());
  measured.why_no_layers = profile.missing();
  measured.metrics = Metrics(rounds, spec.work(), profile, measured.time.value);

  Seconds cold{};
  for (const model::Phase& phase : measured.phases) cold += phase.time;
  if (!measured.phases.empty() && std::isfinite(cold.count())) {
    measured.cold = cold;
  }

  std::vector<double> inputs;
  std::vector<double> cpu;
  std::vector<uint64_t> peaks;
  std::vector<uint64_t> batches;
  for (const v1::Round& round : rounds) {
    if (round.has_inputs_s() && std::isfinite(round.inputs_s())) {
      inputs.push_back(round.inputs_s());
    }
    if (round.has_cpu_s() && std::isfinite(round.cpu_s()) && round.cpu_s() >= 0)
      cpu.push_back(round.cpu_s());
    if (round.has_peak_memory_bytes()) {
      peaks.push_back(round.peak_memory_bytes());
    }
    batches.push_back(std::max<uint64_t>(round.batch(), 1));
    measured.inputs_vary |= round.input_digest() != measured.input_digest;
    measured.verified &= round.verified();
    for (const auto& [kind, text] : round.caveats())
      measured.caveats.try_emplace(kind, text);
    const auto keep_first = [](const auto& own, auto& kept) {
      if (kept.empty()) kept.assign(own.begin(), own.end());
    };
    keep_first(round.predictions(), measured.predictions);
    keep_first(round.boxes(), measured.boxes);
    keep_first(round.masks(), measured.masks);
    keep_first(round.left_out(), measured.left_out);
  }
  if (!inputs.empty()) measured.inputs = Seconds(stats::Median(inputs));
  if (cpu.size() == rounds.size()) measured.cpu = Seconds(stats::Median(cpu));
  if (!peaks.empty()) measured.peak_memory_bytes = MedianCount(peaks);
  measured.batch = MedianCount(batches);
  ReadKeys(measured);
  AddLoad(rounds, spec, measured);
  if (IsLanguageModel(spec)) AddLanguage(rounds, measured);
  return measured;
}

std::optional<double> MedianIfAny(std::span<const double> values) {
  return values.empty() ? std::nullopt : std::optional(stats::Median(values));
}

std::optional<double> Throughput(const model::Measurement& measured) {
  return MetricOf(measured, "inferences_per_s");
}

std::optional<double> AccuracyOf(const model::Measurement& measured) {
  return MetricOf(measured, "accuracy");
}

std::optional<Seconds> PercentileOf(const model::Measurement& measured,
                                    int percent) {
  for (const model::Percentile& percentile : measured.percentiles) {
    if (percentile.percent == percent) return percentile.time;
  }
  return std::nullopt;
}

}  // namespace boardbench::measure

#include "reports/analysis/layers/breakdown.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "common/base/credible_times.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::layers {
namespace {

// A layer that reaches less of its limit is held back by something else.
constexpr double kLeastOfLimit = 0.05;
constexpr double kShareWorthTelling = 0.1;
// Starting a kernel takes about this long on a small GPU, and a round trip to
// an accelerator that runs a whole part up to this long.
constexpr Seconds kLaunch{20e-6};
constexpr Seconds kRoundTrip{1e-3};

int BitsOf(const std::string& precision) {
  return precision == "fp32"                          ? 32
         : precision == "fp16" || precision == "bf16" ? 16
         : precision == "int8"                        ? 8
                                                      : 0;
}

std::optional<model::Waste> WasteOf(const v1::Layer& layer,
                                    const v1::Profile& profile,
                                    const std::string& precision) {
  if (layer.kind() == v1::Layer::COPY || layer.ran_on() != profile.asked_for())
    return model::Waste::kFallback;
  if (layer.kind() == v1::Layer::CONVERSION) return model::Waste::kConversions;
  if (layer.kind() == v1::Layer::LAYOUT) return model::Waste::kLayout;
  if (IsProduct(layer) && BitsOf(precision) > 0 &&
      BitsOf(layer.precision()) > BitsOf(precision))
    return model::Waste::kWiderType;
  return std::nullopt;
}

void PlaceUnderRoofline(const v1::Profile& profile, model::Layer& layer) {
  const v1::Layer& seen = layer.seen;
  const auto peak = profile.peak_flops_per_s().find(seen.precision());
  const bool has_peak =
      peak != profile.peak_flops_per_s().end() && peak->second > 0;
  if (seen.ran_on() != profile.asked_for() || !(profile.bytes_per_s() > 0) ||
      !(seen.bytes() > 0 && seen.time_s() > 0) ||
      (IsProduct(seen) && !(has_peak && seen.flops() > 0)))
    return;
  const double computing = has_peak ? seen.flops() / peak->second : 0;
  const double moving = seen.bytes() / profile.bytes_per_s();
  const double of_limit = std::max(computing, moving) / layer.time.count();
  if (!std::isfinite(of_limit)) return;
  layer.of_limit = of_limit;
  layer.bound = of_limit < kLeastOfLimit ? model::LayerBound::kOverhead
                : computing > moving     ? model::LayerBound::kCompute
                                         : model::LayerBound::kMemory;
}

// A profile that was quicker than the samples met a calmer board, so it is
// stretched. One that was slower may also have the profiler's own work between
// its layers, so it is shrunk only until it fits.
double ScaleOf(const model::Layers& layers) {
  if (layers.profiled <= Seconds(0)) return 1;
  const double whole_s = layers.profile.inference_s();
  const double calmer = whole_s > 0 ? layers.total.count() / whole_s : 1;
  return std::min(layers.total / layers.profiled, std::max(calmer, 1.0));
}

}  // namespace

bool IsProduct(const v1::Layer& layer) {
  return layer.kind() == v1::Layer::CONVOLUTION ||
         layer.kind() == v1::Layer::DEPTHWISE ||
         layer.kind() == v1::Layer::MATMUL;
}

model::Layers BreakDown(const std::string& stored, Seconds median,
                        const std::string& precision) {
  model::Layers layers{.total = median};
  if (!layers.profile.ParseFromString(stored)) return {};
  layers.list.reserve(layers.profile.layers_size());
  for (v1::Layer& seen : *layers.profile.mutable_layers()) {
    // An imported file may hold anything.
    if (!IsCredibleTime(seen.time_s()) || !IsCredibleTime(seen.spread_s()))
      continue;
    layers.profiled += Seconds(seen.time_s());
    layers.list.push_back({std::move(seen)});
  }
  layers.profile.clear_layers();
  const double scale = ScaleOf(layers);
  for (model::Layer& layer : layers.list) {
    layer.time = scale * Seconds(layer.seen.time_s());
    layer.share = layer.time / median;
    layer.waste = WasteOf(layer.seen, layers.profile, precision);
    PlaceUnderRoofline(layers.profile, layer);
  }
  layers.unattributed = std::max(Seconds(0), median - scale * layers.profiled);
  return layers;
}

std::string AskedPrecision(const v1::Case& spec) {
  const std::string precision = measure::PrecisionOf(spec);
  return precision == "fp16" && !spec.params().fields().contains("dtype")
             ? ""
             : precision;
}

model::Layers LayersOf(const model::Report& report, size_t result) {
  const auto& measured = report.results[result].measurement;
  if (!measured || measured->profile.empty()) return {};
  // They were timed alone, and waiting for a core is no layer's time.
  const bool alone = measured->load.contended() &&
                     std::isnormal(measured->profiled.count()) &&
                     measured->profiled > Seconds(0);
  return BreakDown(measured->profile,
                   alone ? measured->profiled : Seconds(measured->time.value),
                   AskedPrecision(report.CaseAt(result)));
}

std::vector<size_t> Costliest(const model::Layers& layers, size_t most) {
  std::vector<size_t> order(layers.list.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(),
                           [&](size_t at) { return layers.list[at].time; });
  order.resize(std::min(most, order.size()));
  return order;
}

std::vector<model::Culprit> CulpritsOf(const model::Layers& layers) {
  std::map<model::Waste, model::Culprit> by_waste;
  for (const model::Layer& layer : layers.list) {
    if (!layer.waste) continue;
    model::Culprit& culprit = by_waste[*layer.waste];
    culprit.waste = *layer.waste;
    culprit.time += layer.time;
    if (layer.seen.kind() == v1::Layer::COPY) continue;
    ++culprit.layers;
    if (layer.waste == model::Waste::kFallback)
      culprit.instead = layer.seen.ran_on();
    if (layer.waste == model::Waste::kWiderType)
      culprit.instead = layer.seen.precision();
  }
  std::vector<model::Culprit> culprits;
  for (const auto& [waste, culprit] : by_waste) {
    if (culprit.layers > 0 && culprit.time >= kShareWorthTelling * layers.total)
      culprits.push_back(culprit);
  }
  std::ranges::stable_sort(culprits, std::greater<>(), &model::Culprit::time);
  return culprits;
}

Seconds AcceleratorOverhead(const model::Layers& layers) {
  if (layers.list.empty() || layers.profile.asked_for() == "cpu") return {};
  Seconds overhead = layers.unattributed;
  for (const model::Layer& layer : layers.list) {
    const bool is_part = layer.seen.kind() == v1::Layer::PARTITION;
    if (layer.seen.ran_on() == layers.profile.asked_for() &&
        layer.time <= (is_part ? kRoundTrip : kLaunch))
      overhead += layer.time;
  }
  return overhead;
}

}  // namespace boardbench::layers

#include "reports/wording/layer_text.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

constexpr size_t kLongestNameInSentence = 48;

std::string QuotedLayer(const model::GapRow& row) {
  if (row.is_unattributed()) return "the time outside the layers";
  if (row.kind == v1::Layer::PARTITION)
    return absl::StrCat("the part that the ", PlaceText(row.ran_on),
                        " runs whole");
  return absl::StrCat(
      "\"", ShortLayerName(row.name, kLongestNameInSentence), "\"",
      row.slower.layers > 1
          ? " with " + Count(row.slower.layers - 1, "more layer")
          : "");
}

std::string LayerNoun(const model::GapRow& row) {
  switch (row.kind) {
    case v1::Layer::CONVOLUTION:
      return "convolution";
    case v1::Layer::DEPTHWISE:
      return "depthwise convolution";
    case v1::Layer::MATMUL:
      return "matrix product";
    case v1::Layer::POOLING:
      return "pooling layer";
    case v1::Layer::CONVERSION:
      return "conversion";
    case v1::Layer::LAYOUT:
      return "layout change";
    case v1::Layer::COPY:
      return "transfer";
    case v1::Layer::PARTITION:
      return "part";
    default:
      return row.op + " layer";
  }
}

// Where other layers won time back, a part is larger than the whole.
std::string PartOfGap(Seconds part, Seconds gap) {
  return part < 0.995 * gap ? PercentText(part / gap) + " of the gap"
         : part < 1.1 * gap ? "all of the gap"
                            : "more than the whole gap";
}

std::string StandoutSentence(const model::Standouts& group, Seconds gap) {
  const model::GapRow& first = group.first;
  const std::string place = PlaceText(first.slower.ran_on);
  if (group.rows > 1) {
    return absl::StrCat(
        Count(group.rows, LayerNoun(first)), " make ",
        PartOfGap(group.gap, gap), ", led by ", QuotedLayer(first),
        group.fell_back == 0
            ? ""
            : absl::StrCat("; ", group.fell_back, " of them fell back"),
        ".");
  }
  const bool is_part = first.kind == v1::Layer::PARTITION;
  return absl::StrCat(
      is_part ? "T" + QuotedLayer(first).substr(1)
              : absl::StrCat("The ", LayerNoun(first), " ", QuotedLayer(first)),
      " makes ", PartOfGap(group.gap, gap), ": ", FormatTime(first.slower.time),
      first.faster.layers == 0 ? ", with no counterpart"
                               : " against " + FormatTime(first.faster.time),
      group.fell_back > 0 ? "; it ran on the " + place : "", ".");
}

// `part` says how much it takes.
std::string CulpritSentence(const model::Culprit& culprit,
                            const std::string& part) {
  const std::string layers = Count(culprit.layers, "layer");
  switch (culprit.waste) {
    case model::Waste::kFallback:
      return absl::StrCat(layers, " fell back to the ",
                          PlaceText(culprit.instead),
                          ", which with any copies is ", part, ".");
    case model::Waste::kWiderType:
      return absl::StrCat(layers, " ran in ", culprit.instead,
                          ", wider than was asked, which is ", part, ".");
    case model::Waste::kConversions:
      return absl::StrCat("Quantising, dequantising and casting (", layers,
                          ") is ", part, ".");
    case model::Waste::kLayout:
      return absl::StrCat("Changing the layout (", layers, ") is ", part, ".");
    case model::Waste::kOverhead:
      break;
  }
  return absl::StrCat(
      "The model is too small for this accelerator: ", FormatTime(culprit.time),
      " goes to launches, copies and waiting. Give it a larger batch, or use "
      "the CPU.");
}

std::string LeadersSentence(const model::GapSummary& summary) {
  std::vector<std::string> parts;
  parts.reserve(summary.leaders.size());
  for (const model::GapRow& row : summary.leaders)
    parts.push_back(
        absl::StrCat(QuotedLayer(row), " (", SignedTimeText(row.gap()), ")"));
  return absl::StrCat("The largest losses are in ",
                      ListText(parts, parts.size()), ".");
}

}  // namespace

std::string LayerBoundName(model::LayerBound bound) {
  constexpr const char* kNames[] = {"", "compute", "memory", "overhead"};
  return kNames[static_cast<size_t>(bound)];
}

std::string WasteName(model::Waste waste) {
  constexpr const char* kNames[] = {"fallback", "wider_type", "conversions",
                                    "layout", "overhead"};
  return kNames[static_cast<size_t>(waste)];
}

std::string PlaceText(const std::string& ran_on) {
  return ran_on == "edgetpu" ? "Edge TPU" : absl::AsciiStrToUpper(ran_on);
}

std::string ShortLayerName(const std::string& name, size_t most) {
  if (name.size() <= most) return name;
  size_t start = name.size() - most + 1;
  while (start < name.size() && (name[start] & 0xC0) == 0x80) ++start;
  return "…" + name.substr(start);
}

std::string LayerBoundText(const model::Layer& layer) {
  if (!layer.of_limit) return "";
  // The probe's arrays do not fit the caches, and a layer's often do.
  if (*layer.of_limit > 1 && layer.bound == model::LayerBound::kMemory)
    return "memory, in cache";
  constexpr Seconds kLongestCall{100e-6};
  const bool is_poor =
      layer.bound == model::LayerBound::kOverhead && layer.time > kLongestCall;
  return absl::StrCat(is_poor ? "a slow kernel" : LayerBoundName(layer.bound),
                      ", ", PercentText(*layer.of_limit), " of the limit");
}

std::string SignedTimeText(Seconds time) {
  return (time < Seconds(0) ? "−" : "+") + FormatTime(std::chrono::abs(time));
}

std::vector<std::string> CulpritSentences(const model::Layers& layers) {
  std::vector<std::string> sentences;
  for (const model::Culprit& culprit : layers::CulpritsOf(layers)) {
    sentences.push_back(CulpritSentence(
        culprit, PercentText(culprit.time / layers.total) + " of the time"));
  }
  constexpr double kFarOff = 1.5;
  if (layers.profiled > kFarOff * layers.total) {
    sentences.push_back(
        absl::StrCat("The profiler's times came to ",
                     ShortNumber(layers.profiled / layers.total),
                     " times the median, so the shares are rough."));
  }
  return sentences;
}

std::string GapText(const model::GapSummary& summary) {
  constexpr size_t kMostGroups = 2;
  std::vector<std::string> sentences;
  const auto has = [&](model::Waste waste) {
    return std::ranges::count(summary.culprits, waste, &model::Culprit::waste) >
           0;
  };
  for (const model::Standouts& group : summary.standouts) {
    const auto& waste = group.first.slower.waste;
    const bool is_told_below = (waste == model::Waste::kConversions ||
                                waste == model::Waste::kLayout) &&
                               has(*waste);
    if (sentences.size() < kMostGroups && !is_told_below &&
        !has(model::Waste::kOverhead))
      sentences.push_back(StandoutSentence(group, summary.gap));
  }
  for (const model::Culprit& culprit : summary.culprits)
    sentences.push_back(
        CulpritSentence(culprit, PartOfGap(culprit.time, summary.gap)));
  if (sentences.empty()) {
    if (!summary.matched)
      return "Too few of their layers could be matched to say why.";
    sentences.emplace_back("No layer stands out from the rest.");
  }
  const bool is_one_layer = !summary.standouts.empty() &&
                            summary.standouts.front().rows == 1 &&
                            summary.standouts.front().gap > 0.8 * summary.gap;
  if (summary.matched && !summary.leaders.empty() && !is_one_layer &&
      !has(model::Waste::kOverhead))
    sentences.push_back(LeadersSentence(summary));
  return absl::StrJoin(sentences, " ");
}

std::string ModelGapText(const model::Report& report,
                         const model::ModelGap& found) {
  const size_t other = found.comparison.baseline;
  std::vector<std::string> rival;
  if (report.DeviceOf(other) != report.DeviceOf(found.result))
    rival.push_back(report.results[other].device);
  if (report.results[other].case_index !=
      report.results[found.result].case_index) {
    rival.push_back(DifferenceText(report.CaseAt(other).label(),
                                   report.CaseAt(found.result).label()));
  }
  const std::string name = absl::StrJoin(rival, ", ");
  const std::string gap = FormatTime(found.summary.gap);
  return absl::StrCat(
      found.comparison.verdict == model::Verdict::kSlower
          ? absl::StrCat(RatioText(found.comparison), " than ", name,
                         ", a gap of ", gap)
          : absl::StrCat("Its median is ", gap, " above that of ", name,
                         ", though their intervals do not settle it"),
      ". ", GapText(found.summary));
}

std::vector<std::string> MissingLayersLines(const model::Report& report) {
  constexpr size_t kMostResultsNamed = 3;
  constexpr size_t kMostReasons = 10;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (size_t i = 0; i < report.results.size(); ++i) {
    const auto& measured = report.results[i].measurement;
    if (measured && !measured->why_no_layers.empty())
      by_reason[measured->why_no_layers].push_back(ResultName(report, i));
  }
  std::vector<std::string> lines;
  for (const auto& [reason, names] : by_reason) {
    if (lines.size() == kMostReasons) break;
    lines.push_back(absl::StrCat("No layers for ",
                                 ListText(names, kMostResultsNamed), ": ",
                                 reason, "."));
  }
  return lines;
}

ProfiledResults ResultsWithLayers(const model::Report& report, size_t most) {
  // Each one's place within its case, and among all.
  std::vector<std::pair<size_t, size_t>> places;
  std::vector<size_t> all;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (!report.cases[i].spec.has_task()) continue;
    size_t place = 0;
    for (const size_t index : compare::RankedThenRest(report, i)) {
      const auto& measured = report.results[index].measurement;
      if (!measured || measured->profile.empty()) continue;
      places.emplace_back(place++, all.size());
      all.push_back(index);
    }
  }
  std::ranges::sort(places);
  places.resize(std::min(most, places.size()));
  std::ranges::sort(places, {}, &std::pair<size_t, size_t>::second);
  ProfiledResults results{.left_out = all.size() - places.size()};
  for (const auto& [in_case, in_all] : places)
    results.shown.push_back(all[in_all]);
  return results;
}

std::string ResultName(const model::Report& report, size_t result) {
  const std::string& label = report.CaseAt(result).label();
  return report.devices.size() > 1
             ? absl::StrCat(label, " on ", report.results[result].device)
             : label;
}

}  // namespace boardbench::wording

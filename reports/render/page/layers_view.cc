#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/layers/gap.h"
#include "reports/analysis/measure/work.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

constexpr size_t kMostProfiles = 32;
constexpr size_t kMostGaps = 16;
constexpr size_t kMostGapRows = 12;
// Of a longer model, only the costliest have rows of their own.
constexpr size_t kMostLayerRows = 160;
constexpr size_t kCostliestOfMany = 50;
constexpr size_t kLongestLayerName = 70;

// `from` and `length` are shares of the column's width.
HtmlCell BarCell(const char* style, double from, double length) {
  return {.markup = absl::StrFormat(
              R"(<i class="%s" style="margin-left:%.1f%%;width:%.1f%%"></i>)",
              style, 100 * from, 100 * std::min(length, 1.0))};
}

HtmlCell LayerNameCell(const std::string& name, std::string note) {
  return {.text = wording::ShortLayerName(name, kLongestLayerName),
          .notes = {std::move(note)},
          .hint = name.size() > kLongestLayerName ? name : ""};
}

std::string PlaceAndType(const std::string& ran_on,
                         const std::string& precision) {
  return Joined({wording::PlaceText(ran_on), precision});
}

class LayerTable {
 public:
  explicit LayerTable(const model::Layers& layers) : layers_(layers) {
    const size_t count = layers.list.size();
    const std::vector<size_t> costliest = layers::Costliest(
        layers, count > kMostLayerRows ? kCostliestOfMany : count);
    longest_ = std::max(layers.list[costliest.front()].time, Seconds(1e-12));
    size_t next = 0;
    for (const size_t at : std::set(costliest.begin(), costliest.end())) {
      AddRun(next, at);
      AddLayer(at);
      next = at + 1;
    }
    AddRun(next, count);
    if (layers.unattributed > layers.total / 1000)
      AddSum("unattributed", "outside every layer", layers.unattributed);
  }

  std::string Html() const { return table_.Html(); }

 private:
  void AddLayer(size_t at) {
    const model::Layer& layer = layers_.list[at];
    const v1::Layer& seen = layer.seen;
    const double gflops = seen.flops() / layer.time.count() / 1e9;
    table_.Add(
        {LayerNameCell(seen.name(), absl::StrCat(at + 1, " · ", seen.op())),
         {FormatTime(layer.time)},
         {wording::PercentText(layer.share)},
         BarCell(layer.waste ? "lost" : "spent", 0, layer.time / longest_),
         {PlaceAndType(seen.ran_on(), seen.precision())},
         {seen.flops() > 0 && layer.time > Seconds(0)
              ? wording::ShortNumber(gflops)
              : ""},
         {wording::LayerBoundText(layer)}});
  }

  void AddRun(size_t first, size_t end) {
    if (end - first == 1) AddLayer(first);
    if (end - first < 2) return;
    Seconds time{};
    for (size_t at = first; at < end; ++at) time += layers_.list[at].time;
    AddSum(absl::StrCat(measure::GroupedNumber(end - first), " cheaper layers"),
           absl::StrCat(first + 1, " to ", end), time);
  }

  void AddSum(const std::string& title, const std::string& note, Seconds time) {
    table_.Add({{.text = title, .notes = {note}, .style = "quiet"},
                {FormatTime(time)},
                {wording::PercentText(time / layers_.total)},
                BarCell("rest", 0, time / longest_)});
  }

  const model::Layers& layers_;
  Seconds longest_{};
  HtmlTable table_{"stacks layers",
                   {{"Layer"},
                    NumberHeading("Time"),
                    NumberHeading("Share"),
                    {.style = "strip"},
                    {"Ran on"},
                    NumberHeading("GFLOP/s"),
                    {"Bound by"}}};
};

std::string ByOperatorText(const model::Layers& layers) {
  constexpr size_t kMostOperators = 5;
  std::map<std::string, std::pair<double, size_t>> sums;
  for (const model::Layer& layer : layers.list) {
    const bool is_depthwise = layer.seen.kind() == v1::Layer::DEPTHWISE;
    auto& [share, count] = sums[is_depthwise ? "depthwise" : layer.seen.op()];
    share += layer.share;
    ++count;
  }
  std::multimap<double, std::string, std::greater<>> by_share;
  for (const auto& [op, sum] : sums) {
    by_share.emplace(
        sum.first, absl::StrCat(op, " ", wording::PercentText(sum.first), " (",
                                sum.second, ")"));
  }
  std::vector<std::string> parts;
  for (const auto& [share, text] : by_share) {
    if (parts.size() < kMostOperators) parts.push_back(text);
  }
  return Joined(parts);
}

std::string RooflineText(const v1::Profile& profile) {
  std::vector<std::string> limits;
  for (const auto& [precision, peak] : profile.peak_flops_per_s())
    limits.push_back(absl::StrCat(wording::ShortNumber(peak / 1e9),
                                  " GFLOP/s in ", precision));
  std::ranges::sort(limits);
  if (profile.bytes_per_s() > 0)
    limits.push_back(wording::ShortNumber(profile.bytes_per_s() / 1e9) +
                     " GB/s from memory");
  return wording::ListText(limits, limits.size());
}

View ProfileView(const model::Report& report, size_t result) {
  const model::Layers layers = layers::LayersOf(report, result);
  View view;
  view.Text("profiled", wording::ResultName(report, result))
      .Text("layer_count", Joined({Count(layers.list.size(), "layer"),
                                   FormatTime(layers.total)}))
      .Text("by_operator", ByOperatorText(layers))
      .Text("wasted", absl::StrJoin(wording::CulpritSentences(layers), " "))
      .Text("profiler", layers.profile.method())
      .Text("roofline", RooflineText(layers.profile));
  if (!layers.list.empty())
    view.Markup("layer_table", LayerTable(layers).Html());
  return view;
}

HtmlCell GapSideCell(const model::GapSide& side, bool is_layer) {
  if (is_layer && side.layers == 0) return {.text = "none", .style = "absent"};
  return {.text = FormatTime(side.time),
          .notes = {Joined({side.layers > 1 ? Count(side.layers, "layer") : "",
                            PlaceAndType(side.ran_on, side.precision)})}};
}

std::string GapTable(const model::LayerGap& gap) {
  std::vector<model::GapRow> rows = gap.rows;
  model::GapRow rest;
  for (; rows.size() > kMostGapRows; rows.pop_back()) {
    rest.slower.time += rows.back().slower.time;
    rest.faster.time += rows.back().faster.time;
  }
  const size_t others = gap.rows.size() - rows.size();
  if (others > 0) rows.push_back(rest);
  Seconds won{};
  Seconds lost{1e-12};
  for (const model::GapRow& row : rows) {
    won = std::max(won, -row.gap());
    lost = std::max(lost, row.gap());
  }
  HtmlTable table("stacks layers", {{"Layer"},
                                    NumberHeading("Slower"),
                                    NumberHeading("Faster"),
                                    NumberHeading("Gap"),
                                    {.style = "strip"}});
  for (const model::GapRow& row : rows) {
    const bool is_layer = !row.is_unattributed();
    const bool is_rest = others > 0 && &row == &rows.back();
    const double length = row.gap() / (won + lost);
    table.Add(
        {is_layer
             ? LayerNameCell(row.name, row.op)
             : HtmlCell{.text = is_rest ? absl::StrCat(
                                              "the other ",
                                              measure::GroupedNumber(others))
                                        : "unattributed",
                        .style = "quiet"},
         GapSideCell(row.slower, is_layer),
         GapSideCell(row.faster, is_layer),
         {.text = wording::SignedTimeText(row.gap()),
          .style = row.stands_out ? "main" : ""},
         BarCell(!is_layer    ? "rest"
                 : length > 0 ? "lost"
                              : "spent",
                 won / (won + lost) + std::min(length, 0.0),
                 std::abs(length))});
  }
  return table.Html();
}

}  // namespace

void AddLayers(const model::Report& report, View& page) {
  std::vector<View> gaps;
  size_t left_out = 0;
  for (const model::Finding& finding : report.findings) {
    const auto* found = std::get_if<model::ModelGap>(&finding.figures);
    if (found == nullptr) continue;
    if (gaps.size() == kMostGaps) {
      ++left_out;
      continue;
    }
    const bool is_first = gaps.empty();
    gaps.emplace_back()
        .Text("gap_slower", wording::ResultName(report, found->result))
        .Text("gap_faster",
              wording::ResultName(report, found->comparison.baseline))
        .Text("gap_text", Unbroken(wording::ModelGapText(report, *found)))
        .Flag("unfolded", is_first)
        .Markup("gap_table", GapTable(layers::WholeGap(report, *found)));
  }
  const wording::ProfiledResults results =
      wording::ResultsWithLayers(report, kMostProfiles);
  std::vector<View> profiles;
  profiles.reserve(results.shown.size());
  for (const size_t result : results.shown)
    profiles.push_back(ProfileView(report, result));
  if (profiles.size() == 1) profiles.front().Flag("unfolded", true);
  const std::vector<std::string> missing = wording::MissingLayersLines(report);
  page.Flag("any_layers", !profiles.empty() || !missing.empty())
      .Flag("layers_left_out", left_out + results.left_out > 0)
      .TextList("no_layers", missing)
      .List("gaps", std::move(gaps))
      .List("profiles", std::move(profiles));
}

}  // namespace boardbench::page

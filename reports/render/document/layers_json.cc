// A model's layers in results.json, and the gap between two results' layers.
#include "absl/strings/ascii.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/render/document/parts.h"
#include "reports/wording/layer_text.h"

namespace boardbench::document {
namespace {

std::string LayerKindName(v1::Layer::Kind kind) {
  return absl::AsciiStrToLower(v1::Layer::Kind_Name(kind));
}

Shape<model::Layer> LayerShape() {
  return Shape<model::Layer>("layer")
      .Key("name", GET(it.seen.name()), {Required()})
      .Key("op", GET(it.seen.op()), {Required()})
      .Key("kind", GET(LayerKindName(it.seen.kind())),
           {"What the operator is for, in the same words for every runtime."})
      .Key("time_s", GET(it.time), {Required(), "Its part of median_s."})
      .Key("share", GET(it.share), {Required()})
      .Key("ran_on", GET(it.seen.ran_on()), {Required()})
      .Key("precision", GET(it.seen.precision()), {UnlessEmpty()})
      .Key("flops", GET_IF(it.seen.flops() > 0, double{it.seen.flops()}))
      .Key("bytes", GET_IF(it.seen.bytes() > 0, double{it.seen.bytes()}))
      .Key("bound", GET(wording::LayerBoundName(it.bound)),
           {UnlessEmpty(), OneOf("compute memory overhead")})
      .Key("of_limit", GET(it.of_limit),
           {"The least time that the roofline allows, over its own."});
}

Shape<model::Culprit> CulpritShape() {
  return Shape<model::Culprit>("culprit")
      .Key("kind", GET(wording::WasteName(it.waste)),
           {OneOf("fallback wider_type conversions layout overhead")})
      .Key("time_s", GET(it.time))
      .Key("layers", GET_IF(it.layers > 0, it.layers))
      .Key("instead", GET(it.instead),
           {UnlessEmpty(), "Where they ran, or in which type."});
}

Shape<model::GapSide> GapSideShape() {
  return Shape<model::GapSide>("gap_side")
      .Key("time_s", GET(it.time))
      .Key("layers", GET(it.layers))
      .Key("ran_on", GET(it.ran_on), {UnlessEmpty()})
      .Key("precision", GET(it.precision), {UnlessEmpty()});
}

}  // namespace

Shape<model::Layers> LayersShape() {
  return Shape<model::Layers>()
      .Key("layers", GET(it.list), LayerShape(), {"In the order they ran."})
      .Key("unattributed_s", GET(it.unattributed),
           {"What the layers leave of median_s."})
      .Key("profile", GET(it),
           Shape<model::Layers>("profile")
               .Key("method", GET(it.profile.method()))
               .Key("sum_s", GET(it.profiled),
                    {"Of the layers, as the profiler gave them."})
               .Key("flops", GET_IF(it.profile.flops() > 0, it.profile.flops()),
                    {"Of the model's convolutions and matrix products."})
               .Key("peak_flops_per_s", GET(it.profile.peak_flops_per_s()),
                    {UnlessEmpty(), "By precision."})
               .Key("bytes_per_s", GET_IF(it.profile.bytes_per_s() > 0,
                                          it.profile.bytes_per_s()))
               .Key("culprits", GET(layers::CulpritsOf(it)), CulpritShape()));
}

Shape<model::LayerGap> LayerGapShape() {
  return Shape<model::LayerGap>()
      .Key("gap_s", GET(it.summary.gap))
      .Key("culprits", GET(it.summary.culprits), CulpritShape())
      .Key(
          "layers", GET(it.rows),
          Shape<model::GapRow>("gap_row")
              .Key("name", GET(it.is_unattributed() ? "unattributed" : it.name))
              .Key("op", GET(it.op), {UnlessEmpty()})
              .Key("gap_s", GET(it.gap()))
              .Key("stands_out", GET(it.stands_out))
              .Key("slower", GET(it.slower), GapSideShape())
              .Key("faster", GET(it.faster), GapSideShape()),
          {"The largest first. Their gap_s add up to the whole."});
}

}  // namespace boardbench::document

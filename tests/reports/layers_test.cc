// Shares, bounds, matching and culprits, on profiles that are made up.
#include <functional>
#include <random>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "reports/analysis/layers/breakdown.h"
#include "reports/analysis/layers/gap.h"
#include "reports/analysis/summarize.h"
#include "reports/wording/layer_text.h"
#include "reports/wording/sentences.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// One of a model's operators, by its name and its size.
using NamedSize = std::pair<std::string, uint32_t>;

class MadeProfile {
 public:
  explicit MadeProfile(const std::string& place = "cpu") {
    message.set_asked_for(place);
  }

  v1::Layer& Add(v1::Layer::Kind kind, double ms,
                 const std::vector<NamedSize>& operators) {
    v1::Layer& layer = *message.add_layers();
    layer.set_name(operators.front().first);
    layer.set_op(v1::Layer::Kind_Name(kind));
    layer.set_kind(kind);
    layer.set_time_s(static_cast<float>(ms / 1e3));
    layer.set_ran_on(message.asked_for());
    for (const auto& [name, size] : operators) {
      layer.add_node_names(std::hash<std::string>()(name));
      layer.add_node_sizes(size);
    }
    return layer;
  }

  // Ten convolutions of different sizes.
  MadeProfile& AddBackbone(double ms, const std::string& prefix = "conv") {
    for (uint32_t i = 1; i <= 10; ++i)
      Add(v1::Layer::CONVOLUTION, ms, {{absl::StrCat(prefix, i), i}});
    return *this;
  }

  Seconds Sum() const {
    Seconds sum{};
    for (const v1::Layer& layer : message.layers())
      sum += Seconds(layer.time_s());
    return sum;
  }

  model::Layers Fitted(double more_ms = 0,
                       const char* precision = "fp32") const {
    return layers::BreakDown(message.SerializeAsString(),
                             Sum() + Seconds(more_ms / 1e3), precision);
  }

  v1::Profile message;
};

model::LayerGap GapOf(const model::Layers& slower,
                      const model::Layers& faster) {
  model::LayerGap gap =
      layers::GapBetween(slower, faster).value_or(model::LayerGap());
  Seconds sum{};
  for (const model::GapRow& row : gap.rows) sum += row.gap();
  EXPECT_NEAR(sum.count(), (slower.total - faster.total).count(), 1e-9);
  return gap;
}

std::string WordsFor(const model::Layers& slower, const model::Layers& faster) {
  return wording::GapText(GapOf(slower, faster).summary);
}

TEST(Layers, AreFittedToTheMedianAndTheRestIsUnattributed) {
  MadeProfile made;
  made.AddBackbone(1);
  EXPECT_NEAR(made.Fitted(10).unattributed.count(), 0.010, 1e-8);
  EXPECT_NEAR(made.Fitted(10).list[0].share, 0.05, 1e-6);
  EXPECT_NEAR(made.Fitted(-5).list[0].time.count(), 0.0005, 1e-8);
  EXPECT_NEAR(made.Fitted(-5).unattributed.count(), 0, 1e-12);
  // The board was twice as fast during the profile, a fifth of which was
  // outside the layers.
  made.message.set_inference_s(0.0125);
  EXPECT_NEAR(made.Fitted(15).list[0].time.count(), 0.002, 1e-8);
  EXPECT_NEAR(made.Fitted(15).unattributed.count(), 0.005, 1e-8);
}

TEST(Layers, AreHeldAgainstThePeakOfTheirOwnPrecision) {
  MadeProfile made;
  made.message.set_bytes_per_s(1e10);
  made.message.mutable_peak_flops_per_s()->insert(
      {{"fp32", 1e10}, {"int8", 4e10}});
  const auto add = [&](const char* precision, float flops, float bytes) {
    v1::Layer& layer = made.Add(v1::Layer::CONVOLUTION, 1, {{"conv", 1}});
    layer.set_precision(precision);
    layer.set_flops(flops);
    layer.set_bytes(bytes);
  };
  add("fp32", 8e6, 1e3);
  add("int8", 8e6, 1e3);
  add("fp32", 1e3, 6e6);
  add("fp32", 1e3, 1e3);
  add("fp16", 8e6, 1e3);
  std::vector<std::string> bounds;
  for (const model::Layer& layer : made.Fitted().list)
    bounds.push_back(wording::LayerBoundText(layer));
  EXPECT_THAT(bounds, ::testing::ElementsAre("compute, 80% of the limit",
                                             "compute, 20% of the limit",
                                             "memory, 60% of the limit",
                                             HasSubstr("a slow kernel"), ""));
}

TEST(LayerGap, WhatOneSideFusedIsOneRow) {
  MadeProfile apart;
  MadeProfile fused;
  apart.AddBackbone(1).Add(v1::Layer::CONVOLUTION, 2, {{"last", 20}});
  apart.Add(v1::Layer::ELEMENTWISE, 4, {{"add", 21}});
  fused.AddBackbone(1).Add(v1::Layer::CONVOLUTION, 2,
                           {{"last", 20}, {"add", 21}});
  const model::LayerGap gap = GapOf(apart.Fitted(), fused.Fitted());
  ASSERT_EQ(gap.rows.size(), 12);
  EXPECT_EQ(gap.rows[0].slower.layers, 2);
  EXPECT_EQ(gap.rows[0].faster.layers, 1);
}

TEST(LayerGap, RenamedLayersMatchBySizeAndAFoldedActivationJoinsItsLayer) {
  MadeProfile onnx;
  MadeProfile litert;
  onnx.AddBackbone(2).Add(v1::Layer::ACTIVATION, 1, {{"relu", 30}});
  litert.AddBackbone(1, "other/");
  const model::LayerGap gap = GapOf(onnx.Fitted(), litert.Fitted());
  ASSERT_EQ(gap.rows.size(), 11);
  EXPECT_EQ(gap.rows[0].name, "conv10");
  EXPECT_EQ(gap.rows[0].slower.layers, 2);
}

TEST(LayerGap, ANewLayerIsFoundThoughTheExporterRenumberedTheRest) {
  MadeProfile old;
  MadeProfile fresh;
  old.AddBackbone(1);
  for (uint32_t i = 1; i <= 11; ++i) {
    fresh.Add(v1::Layer::CONVOLUTION, i == 4 ? 0.5 : 1,
              {{absl::StrCat("conv", i), i == 4 ? 99 : i - (i > 4 ? 1 : 0)}});
  }
  EXPECT_EQ(WordsFor(fresh.Fitted(), old.Fitted()),
            "The convolution \"conv4\" makes all of the gap: 500 µs, with no "
            "counterpart.");
}

TEST(LayerGap, ALayerThatGrewKeepsItsName) {
  MadeProfile old;
  MadeProfile fresh;
  old.AddBackbone(1).Add(v1::Layer::MATMUL, 1, {{"head", 50}});
  fresh.AddBackbone(1).Add(v1::Layer::MATMUL, 3, {{"head", 51}});
  EXPECT_EQ(WordsFor(fresh.Fitted(), old.Fitted()),
            "The matrix product \"head\" makes all of the gap: 3.00 ms against "
            "1.00 ms.");
}

TEST(LayerGap, NamesLayersOfOneKindTogetherWithTheFallbackAndItsCopies) {
  MadeProfile slower("gpu");
  MadeProfile faster("gpu");
  slower.AddBackbone(1.1);
  faster.AddBackbone(1);
  for (uint32_t i = 0; i < 3; ++i) {
    const NamedSize depthwise = {absl::StrCat("dw", i), 40 + i};
    faster.Add(v1::Layer::DEPTHWISE, 1, {depthwise});
    slower.Add(v1::Layer::DEPTHWISE, i == 1 ? 5 : 3, {depthwise})
        .set_ran_on(i == 1 ? "cpu" : "gpu");
  }
  slower.Add(v1::Layer::COPY, 1, {{"Memcpy", 60}});
  EXPECT_THAT(WordsFor(slower.Fitted(), faster.Fitted()),
              ::testing::StartsWith("3 depthwise convolutions make 80% of the "
                                    "gap, led by \"dw1\"; 1 of them fell back. "
                                    "1 layer fell back to the CPU, which with "
                                    "any copies is 50% of the gap."));
}

TEST(LayerGap, NamesConversionsLayoutsAndWiderTypesUnlessBothSidesHaveThem) {
  MadeProfile slower;
  MadeProfile faster;
  slower.AddBackbone(1).Add(v1::Layer::CONVERSION, 3, {{"q", 70}});
  slower.Add(v1::Layer::LAYOUT, 3, {{"t", 71}});
  slower.Add(v1::Layer::MATMUL, 5, {{"head", 72}}).set_precision("fp32");
  faster.AddBackbone(1)
      .Add(v1::Layer::MATMUL, 1, {{"head", 72}})
      .set_precision("int8");
  const std::string words =
      WordsFor(slower.Fitted(0, "int8"), faster.Fitted(0, "int8"));
  EXPECT_THAT(words, HasSubstr("1 layer ran in fp32, wider than was asked, "
                               "which is 40% of the gap."));
  EXPECT_THAT(
      words,
      HasSubstr(
          "Quantising, dequantising and casting (1 layer) is 30% of the gap."));
  EXPECT_THAT(words,
              HasSubstr("Changing the layout (1 layer) is 30% of the gap."));

  MadeProfile twin = slower;
  for (v1::Layer& layer : *twin.message.mutable_layers())
    layer.set_time_s(2 * layer.time_s());
  EXPECT_EQ(WordsFor(twin.Fitted(0, "int8"), slower.Fitted(0, "int8")),
            "No layer stands out from the rest. The largest losses are in "
            "\"head\" (+5.00 ms), \"q\" (+3.00 ms), \"t\" (+3.00 ms).");
}

TEST(LayerGap, LargeLayersThatSlowedAlikeAreNotToldApartByTinyOnes) {
  MadeProfile slower;
  MadeProfile faster;
  slower.AddBackbone(0.013);
  faster.AddBackbone(0.01);
  for (const auto& [size, factor] :
       {std::pair{21U, 1.85}, {22U, 1.77}, {23U, 1.68}}) {
    slower.Add(v1::Layer::CONVOLUTION, 3 * factor,
               {{absl::StrCat(size), size}});
    faster.Add(v1::Layer::CONVOLUTION, 3, {{absl::StrCat(size), size}});
  }
  EXPECT_THAT(WordsFor(slower.Fitted(), faster.Fitted()),
              HasSubstr("No layer stands out"));
}

TEST(LayerGap, AKindThatIsMostOfTheModelCanStandOut) {
  MadeProfile slower;
  MadeProfile faster;
  slower.AddBackbone(3).Add(v1::Layer::POOLING, 1, {{"pool", 20}});
  faster.AddBackbone(1).Add(v1::Layer::POOLING, 1, {{"pool", 20}});
  EXPECT_THAT(WordsFor(slower.Fitted(), faster.Fitted()),
              HasSubstr("10 convolutions make all of the gap"));
}

TEST(LayerGap, ASmallOperatorThatEachSideFusedElsewhereJoinsNoProducts) {
  MadeProfile slower;
  MadeProfile faster;
  slower.Add(v1::Layer::MATMUL, 2, {{"up", 1}, {"gelu", 2}});
  slower.Add(v1::Layer::MATMUL, 2, {{"down", 3}});
  faster.Add(v1::Layer::MATMUL, 1, {{"up", 1}});
  faster.Add(v1::Layer::MATMUL, 1, {{"down", 3}, {"gelu", 2}});
  EXPECT_EQ(GapOf(slower.Fitted(), faster.Fitted()).rows.size(), 3);
}

TEST(Layers, AFileInFp16AsksForThatOnlyWithDtype) {
  v1::Case spec;
  spec.mutable_task()->set_precision("fp16");
  EXPECT_EQ(layers::AskedPrecision(spec), "");
  (*spec.mutable_params()->mutable_fields())["dtype"].set_string_value("fp16");
  EXPECT_EQ(layers::AskedPrecision(spec), "fp16");
}

TEST(LayerGap, AnAcceleratorsPartIsOneRowWithAllThatItHolds) {
  MadeProfile on_tpu("edgetpu");
  std::vector<NamedSize> held;
  for (uint32_t i = 1; i <= 10; ++i)
    held.emplace_back(absl::StrCat("conv", i), i);
  on_tpu.Add(v1::Layer::PARTITION, 2, held);
  EXPECT_EQ(WordsFor(MadeProfile().AddBackbone(1).Fitted(), on_tpu.Fitted()),
            "The part that the Edge TPU runs whole makes all of the gap: 10.0 "
            "ms against 2.00 ms.");
}

TEST(LayerGap, TwinsWhoseLayersWaverGetNoCulprit) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> luck(0.9, 1.1);
  for (int trial = 0; trial < 200; ++trial) {
    MadeProfile twins[2];
    for (MadeProfile& twin : twins) {
      for (v1::Layer& layer : *twin.AddBackbone(1).message.mutable_layers())
        layer.set_time_s(layer.time_s() * luck(random));
    }
    if (twins[0].Sum() < twins[1].Sum()) std::swap(twins[0], twins[1]);
    EXPECT_EQ(WordsFor(twins[0].Fitted(), twins[1].Fitted()),
              "No layer stands out from the rest.");
  }
}

TEST(LayerGap, UnrelatedNetworksAreNotExplained) {
  MadeProfile other;
  other.Add(v1::Layer::MATMUL, 30, {{"dense", 500}});
  EXPECT_THAT(WordsFor(other.Fitted(), MadeProfile().AddBackbone(1).Fitted()),
              HasSubstr("Too few of their layers could be matched"));
}

// The sentences on layers, for one model on two boards.
std::string FindingsFor(const MadeProfile& first, double first_s,
                        const MadeProfile& second, double second_s) {
  v1::RunRecord run = EmptyRun();
  v1::Case& spec = AddCase(run, "inference net");
  spec.mutable_task()->set_name("net");
  spec.mutable_task()->set_precision("fp32");
  *AddOk(AddDevice(run, "a"), spec.id(), Around(first_s))[0]
       ->mutable_profile() = first.message;
  *AddOk(AddDevice(run, "b"), spec.id(), Around(second_s))[0]
       ->mutable_profile() = second.message;
  const model::Report report = analysis::Summarize(std::move(run));
  std::string text;
  for (const model::Finding& finding : report.findings) {
    if (std::holds_alternative<model::ModelGap>(finding.figures))
      text += wording::TextOf(report, finding).body;
  }
  return text;
}

TEST(ModelGaps, ATieHasNoneWhateverItsProfilesSay) {
  MadeProfile plain;
  plain.AddBackbone(1);
  MadeProfile odd = plain;
  odd.message.mutable_layers(0)->set_time_s(0.02);
  EXPECT_EQ(FindingsFor(odd, 0.01001, plain, 0.01), "");
  EXPECT_THAT(
      FindingsFor(odd, 0.03, plain, 0.01),
      HasSubstr("slower than b, a gap of 20.0 ms. The convolution \"conv1\""));
}

TEST(ModelGaps, AModelTooSmallForItsAcceleratorIsSaidToBe) {
  MadeProfile on_cpu;
  MadeProfile on_gpu("gpu");
  on_cpu.AddBackbone(0.005);
  on_gpu.AddBackbone(0.01);
  EXPECT_THAT(FindingsFor(on_gpu, 0.0003, on_cpu, 0.00005),
              HasSubstr("too small for this accelerator: 300 µs"));
  EXPECT_THAT(FindingsFor(MadeProfile("gpu").AddBackbone(2), 0.021,
                          MadeProfile().AddBackbone(1), 0.01),
              Not(HasSubstr("too small")));
}

}  // namespace
}  // namespace boardbench

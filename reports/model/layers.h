// Where a model's time goes, and where two results' times part.
#ifndef BOARDBENCH_REPORTS_MODEL_LAYERS_H_
#define BOARDBENCH_REPORTS_MODEL_LAYERS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "proto/profile.pb.h"
#include "reports/model/verdict.h"

namespace boardbench::model {

enum class LayerBound { kUnknown, kCompute, kMemory, kOverhead };

// The usual ways in which a model loses time.
enum class Waste {
  // Layers that left the accelerator, and the copies around them.
  kFallback,
  kWiderType,
  kConversions,
  kLayout,
  // What any inference on an accelerator costs, however small the model.
  kOverhead,
};

struct Culprit {
  Waste waste = Waste::kFallback;
  Seconds time{};
  size_t layers = 0;
  // Where a fallback ran, or the wider type.
  std::string instead;
};

struct Layer {
  v1::Layer seen;
  // Its part of the result's median.
  Seconds time{};
  double share = 0;
  std::optional<Waste> waste;
  LayerBound bound = LayerBound::kUnknown;
  // The least time that the roofline allows, over its own.
  std::optional<double> of_limit;
};

struct Layers {
  // Without its layers.
  v1::Profile profile;
  // In the order they ran. With `unattributed` they add up to `total`.
  std::vector<Layer> list;
  Seconds unattributed{};
  Seconds total{};
  // Their sum as the profiler gave it.
  Seconds profiled{};
};

// The layers of one side that do one part of the network.
struct GapSide {
  Seconds time{};
  Seconds spread{};
  size_t layers = 0;
  // Of its costliest.
  std::string ran_on;
  std::string precision;
  std::optional<Waste> waste;
};

struct GapRow {
  // Of the part that an accelerator runs whole, else of the costliest layer.
  // The unattributed row has none.
  std::string name;
  std::string op;
  v1::Layer::Kind kind = v1::Layer::OTHER;
  std::string ran_on;
  GapSide slower;
  GapSide faster;
  // It lost more than the rest did, and more than noise explains.
  bool stands_out = false;

  Seconds gap() const { return slower.time - faster.time; }
  bool is_unattributed() const { return slower.layers + faster.layers == 0; }
};

// Rows of one kind that stand out.
struct Standouts {
  // That which lost most.
  GapRow first;
  size_t rows = 0;
  Seconds gap{};
  size_t fell_back = 0;
};

struct GapSummary {
  Seconds gap{};
  // Most of the faster side's layers have a counterpart.
  bool matched = false;
  // The largest first.
  std::vector<Standouts> standouts;
  std::vector<Culprit> culprits;
  // The first few of LayerGap::rows that lost time. None where luck may have
  // chosen them.
  std::vector<GapRow> leaders;
};

struct LayerGap {
  GapSummary summary;
  // By the size of their gaps, which add up to the whole.
  std::vector<GapRow> rows;
};

// A model's result against a faster one of the same network.
struct ModelGap {
  size_t result = 0;
  Comparison comparison;
  GapSummary summary;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_LAYERS_H_

// The sizes that a case gives a model's inputs.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SHAPES_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SHAPES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/samples/image.h"
#include "coordinator/inputs/samples/input_set.h"
#include "coordinator/inputs/samples/source.h"
#include "workloads/catalog/params.h"

namespace boardbench::samples {

struct ShapedInput {
  networks::TensorSpec spec;
  Source source;
  // All known, once they are chosen.
  networks::Dims dims;
  // Its first size is the batch.
  bool batched = false;
  // If its items have rows and columns.
  std::optional<ImageSize> image;
  // Channels come before rows.
  bool planar = false;

  bool is_open() const;
  // Empty if it has none.
  std::string SizeName(size_t axis) const {
    return axis < spec.size_names.size() ? spec.size_names[axis] : "";
  }
  // Without the batch.
  networks::Dims Item() const {
    return {dims.begin() + (batched ? 1 : 0), dims.end()};
  }
  // The same in either layout: rows, columns, and channels if more than one.
  networks::Dims PlainItem() const;
};

struct Shapes {
  int64_t batch = 1;
  std::vector<ShapedInput> inputs;
  // Says which inputs that steer the work were made up; empty if none was.
  std::string made_up;

  // For an output: without the batch, and with channels last.
  networks::Dims PlainItem(const networks::TensorSpec& output) const;
};

// From `shape`, `sizes`, `batch` and `layout`; sizes still open come from the
// inputs, else the graph. An error asks for the rest, and for `needs`.
absl::StatusOr<Shapes> ChooseShapes(const networks::Model& model,
                                    const catalog::Params& params,
                                    const InputSet& set, Needs needs = {});

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SHAPES_H_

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
#include "workloads/catalog/params.h"

namespace boardbench::samples {

struct ShapedInput {
  networks::TensorSpec spec;
  // All known.
  networks::Dims dims;
  // Its first size is the batch.
  bool batched = false;
  // If its items have rows and columns.
  std::optional<ImageSize> image;
  // Channels come before rows.
  bool planar = false;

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

  // For an output: without the batch, and with channels last.
  networks::Dims PlainItem(const networks::TensorSpec& output) const;
};

// From `shape`, `batch` and `layout`; sizes still open come from the inputs.
absl::StatusOr<Shapes> ChooseShapes(const networks::Model& model,
                                    const catalog::Params& params,
                                    const InputSet& set);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SHAPES_H_

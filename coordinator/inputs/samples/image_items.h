// Fits a set's images to one input of a model.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_ITEMS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_ITEMS_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/items.h"

namespace boardbench::samples {

// Takes the first `most`.
absl::StatusOr<Items> ImageItems(const ShapedInput& input, const InputSet& set,
                                 size_t most, bool crop);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_ITEMS_H_

// Fits a set's images to one input of a model.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_ITEMS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_ITEMS_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/items.h"

namespace boardbench::samples {

// That the input takes images, and that `count` of them fit in one file.
absl::Status CheckTakesImages(const ShapedInput& input, size_t count);

// The set's image at `place`, as messages name it.
std::string ImageName(const InputSet& set, size_t place);

// Its pixels, as in Items.
absl::StatusOr<std::string> ImageItem(const InputSet& set, size_t place,
                                      const ImageSize& wanted, Fit fit);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_IMAGE_ITEMS_H_

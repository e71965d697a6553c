// Fits a set's inputs to one input of a model.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ITEMS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ITEMS_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/inputs/samples/input_set.h"
#include "coordinator/inputs/samples/shapes.h"

namespace boardbench::samples {

struct Items {
  // One after another. Pixels have their channels last, whatever the model's
  // layout. Texts end with a 0, and 0xff pads their items to one length.
  // Anything else is as the model takes it.
  std::string bytes;
  bool are_pixels = true;
  size_t count = 0;
  // How many the set has.
  size_t available = 0;
  // The same for every layout and type of the model's input.
  std::string source_digest;
};

// In elements.
size_t ItemSize(const ShapedInput& input);
absl::Status CheckTotal(size_t count, size_t item_bytes,
                        uint64_t most_bytes = kMaxInputBytes);

absl::StatusOr<Items> RandomItems(const ShapedInput& input, size_t count,
                                  uint32_t seed);

// Takes the first `most`.
absl::StatusOr<Items> ArrayItems(const ShapedInput& input, const Array& array,
                                 size_t most);

// From the numbers or texts of its source: one for all, an item's or a batch's.
absl::StatusOr<Items> FixedItems(const ShapedInput& input);

// Each element takes the next line of its source's file.
absl::StatusOr<Items> LineItems(const ShapedInput& input, size_t most);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_ITEMS_H_

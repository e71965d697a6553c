// The inputs' classes, and the classes' names.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_LABELS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_LABELS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/samples/input_set.h"

namespace boardbench::samples {

struct Labels {
  // Where they come from, for messages.
  std::string source;
  // One for each input, or none.
  std::vector<int32_t> of_inputs;
  std::vector<std::string> class_names;
  // The inputs were labelled by name, so the numbers are places in
  // `class_names`.
  bool by_name = false;
};

// `images` are those that lines such as "cat.jpg 7" may name.
absl::StatusOr<Labels> ParseLabels(std::string_view bytes,
                                   const std::string& name,
                                   const std::vector<os::Path>& images);

// From the file `name`, which may be empty, and from what the set's folder has.
absl::StatusOr<Labels> ReadLabels(const os::Path& directory,
                                  const std::string& name, const InputSet& set);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_LABELS_H_

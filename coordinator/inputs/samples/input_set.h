// What a case's `input` names, before it is fitted to a model.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_INPUT_SET_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_INPUT_SET_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/samples/array_file.h"

namespace boardbench::samples {

// With neither images nor arrays, the input is random.
struct InputSet {
  // As the suite gives it.
  std::string name;
  bool is_folder = false;
  // Where the images' paths start.
  os::Path folder;
  // By name, but taking turns among subfolders so that the first few are a
  // fair sample.
  std::vector<os::Path> images;
  // By the file's name without ".npy".
  std::map<std::string, Array> arrays;

  bool is_random() const { return images.empty() && arrays.empty(); }

  // For a model's input of this name and place. Null if there are no arrays.
  absl::StatusOr<const Array*> ArrayFor(const std::string& input, size_t place,
                                        size_t inputs) const;
};

// By its ending.
bool IsImageName(const os::Path& name);

absl::StatusOr<InputSet> OpenInputSet(const os::Path& directory,
                                      const std::string& name);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_INPUT_SET_H_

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

// With no images, arrays or texts, the input is random.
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
  // The same for files that may hold lines of text. They have not been read.
  std::map<std::string, os::Path> texts;

  bool is_random() const {
    return images.empty() && arrays.empty() && texts.empty();
  }

  // For a model that takes no text, when it has nothing else.
  absl::Status Unusable() const;
};

// By its ending.
bool IsImageName(const os::Path& name);

absl::StatusOr<InputSet> OpenInputSet(const os::Path& directory,
                                      const std::string& name);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_INPUT_SET_H_

// Finds the files and their labels in a table, by its header where it has one.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_LABEL_TABLE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_LABEL_TABLE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::samples {

struct LabelTable {
  // A row each. With no column of files, `files` is empty.
  std::vector<std::string> files;
  std::vector<std::string> labels;
};

// Absent for text that is no table of labels, and so names the classes, one a
// line. A column may give `images` without their endings. `name` is for
// messages.
absl::StatusOr<std::optional<LabelTable>> ReadLabelTable(
    std::string_view text, const std::string& name,
    const std::vector<os::Path>& images);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_LABEL_TABLE_H_

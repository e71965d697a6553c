// The names of a detector's classes, by their numbers.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_CLASS_NAMES_H_
#define BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_CLASS_NAMES_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::annotations {

using ClassNames = std::map<int64_t, std::string>;

// COCO's 80, from 0. With `gaps` they have its ids less one, which run to 89.
ClassNames CocoClassNames(bool gaps);

// One a line, perhaps after its number. `name` is for messages.
absl::StatusOr<ClassNames> ParseClassNames(std::string_view bytes,
                                           const std::string& name);
absl::StatusOr<ClassNames> ReadClassNames(const os::Path& directory,
                                          const std::string& name);

// Equal for the spellings of one class, such as "Dining_Table" and
// "diningtable".
std::string ClassKey(const std::string& name);

}  // namespace boardbench::annotations

#endif  // BOARDBENCH_COORDINATOR_INPUTS_ANNOTATIONS_CLASS_NAMES_H_

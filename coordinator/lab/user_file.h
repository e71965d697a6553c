// Writing to a path that the user owns or named.
#ifndef BOARDBENCH_COORDINATOR_LAB_USER_FILE_H_
#define BOARDBENCH_COORDINATOR_LAB_USER_FILE_H_

#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench::lab {

// InvalidArgument, for a file of the user's own that stands where --out points.
absl::Status RefuseToReplace(const os::Path& path);

// Replaces a file atomically and keeps its mode. A symbolic link stays a link,
// and a pipe or device is written to.
absl::Status WriteUserFile(const os::Path& path, std::string_view bytes);

// As above, with whatever `produce` passes to the function that it is given.
absl::Status StreamToUserFile(
    const os::Path& path,
    const std::function<void(const std::function<void(std::string_view)>&)>&
        produce);

}  // namespace boardbench::lab

#endif  // BOARDBENCH_COORDINATOR_LAB_USER_FILE_H_

// Writing to a path that the user owns or named.
#ifndef BOARDBENCH_COORDINATOR_LAB_USER_FILE_H_
#define BOARDBENCH_COORDINATOR_LAB_USER_FILE_H_

#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench {

// InvalidArgument, for a file of the user's own that stands where --out points.
absl::Status RefuseToReplace(const Path& path);

// Replaces a file atomically and keeps its mode. A symbolic link stays a link,
// and a pipe or device is written to.
absl::Status WriteUserFile(const Path& path, std::string_view bytes);

// As above, with whatever `produce` passes to the function that it is given.
absl::Status StreamToUserFile(
    const Path& path,
    const std::function<void(const std::function<void(std::string_view)>&)>&
        produce);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_LAB_USER_FILE_H_

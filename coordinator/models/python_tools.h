// The commands that need TensorFlow, which are written in Python (python/).
#ifndef BOARDBENCH_COORDINATOR_MODELS_PYTHON_TOOLS_H_
#define BOARDBENCH_COORDINATOR_MODELS_PYTHON_TOOLS_H_

#include <map>
#include <string>

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench::models {

// Unpacks the tools under `cache`, and makes this process `python` running
// `command`. Returns only if that fails.
absl::Status BecomePythonTool(
    const std::string& python, const os::Path& cache,
    const std::string& command,
    const std::map<std::string, std::string>& options);

}  // namespace boardbench::models

#endif  // BOARDBENCH_COORDINATOR_MODELS_PYTHON_TOOLS_H_

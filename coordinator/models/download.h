// Downloads, through the user's own curl with its proxies and certificates.
#ifndef BOARDBENCH_COORDINATOR_MODELS_DOWNLOAD_H_
#define BOARDBENCH_COORDINATOR_MODELS_DOWNLOAD_H_

#include <string>

#include "absl/status/status.h"
#include "common/os/files.h"
#include "coordinator/console/screen.h"
#include "coordinator/models/published_files.h"

namespace boardbench::models {

// `path` appears only once it is whole and verified. What a broken download
// brought is kept beside it, and the next goes on from there. NotFound if the
// server has no such file.
absl::Status Download(const PublishedFile& file, const std::string& address,
                      const os::Path& path, console::Screen& screen);

}  // namespace boardbench::models

#endif  // BOARDBENCH_COORDINATOR_MODELS_DOWNLOAD_H_

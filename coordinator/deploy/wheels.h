// The wheels of a model runtime for a board's Python, found by this machine's
// pip.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_WHEELS_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_WHEELS_H_

#include <compare>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/base/mutex.h"
#include "coordinator/console/exit_code.h"
#include "workloads/inference/runtime.h"

namespace boardbench::deploy {

// The 6 of "3.6" or "3.6.9", if `major` is 3.
absl::StatusOr<int> MinorVersion(const std::string& text, int major);

// Thread-safe. Boards that are alike share one download.
class Wheels {
 public:
  // Contents by file name.
  using Files = std::map<std::string, std::string>;

  // With `folder` empty, they come from pip's index.
  explicit Wheels(std::string folder) : folder_(std::move(folder)) {}

  bool from_folder() const { return !folder_.empty(); }

  // The runtime and what it depends on.
  const absl::StatusOr<Files>& For(const inference::WheelRequest& request);

 private:
  absl::StatusOr<Files> Fetch(const inference::WheelRequest& request) const;

  std::string folder_;
  Mutex mutex_;
  std::map<inference::WheelRequest, absl::StatusOr<Files>> fetched_
      ABSL_GUARDED_BY(mutex_);
};

// This machine's: $BOARDBENCH_PYTHON, else python3.
std::string LocalPython();

struct WheelsOptions {
  std::string runtime;
  std::string python_version;
  std::string glibc;
  std::string architecture = "aarch64";
  bool edge_tpu = false;
  std::string from;
  std::string out;
};
absl::StatusOr<inference::WheelRequest> RequestFor(
    const WheelsOptions& options);

// Fills a folder with a runtime's wheels, for `deploy --wheels`.
console::CommandResult SaveWheels(const WheelsOptions& options);

}  // namespace boardbench::deploy

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_WHEELS_H_

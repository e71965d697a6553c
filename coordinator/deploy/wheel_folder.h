// Fills a folder with a runtime's wheels, for `deploy --wheels`.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_WHEEL_FOLDER_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_WHEEL_FOLDER_H_

#include <string>

#include "coordinator/console/exit_code.h"

namespace boardbench {

struct WheelsOptions {
  std::string runtime;
  std::string python_version;
  std::string glibc;
  std::string architecture = "aarch64";
  bool edge_tpu = false;
  std::string from;
  std::string out;
};
CommandResult SaveWheels(const WheelsOptions& options);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_WHEEL_FOLDER_H_

// `boardbench models`, and the files of the suite `vision`.
#ifndef BOARDBENCH_COORDINATOR_CLI_MODELS_COMMANDS_H_
#define BOARDBENCH_COORDINATOR_CLI_MODELS_COMMANDS_H_

#include <map>
#include <string>

#include "coordinator/cli/commands.h"
#include "coordinator/suite/suite.h"

namespace boardbench {

// convert, mnist or matmul, with `python` or else this machine's.
CommandResult PythonToolCommand(
    const Lab& lab, const std::string& python, const std::string& command,
    const std::map<std::string, std::string>& options);

// Into `out`, or else the lab's cache.
CommandResult FetchModelsCommand(const Lab& lab, const std::string& source,
                                 const std::string& out);

struct WheelsOptions {
  std::string runtime;
  std::string python_version;
  std::string glibc;
  std::string architecture = "aarch64";
  bool edge_tpu = false;
  std::string from;
  std::string out;
};
CommandResult WheelsCommand(const WheelsOptions& options);

// If `suite` is `vision`, gets its files and drops the cases of those that were
// left out.
absl::Status SupplyModels(const Lab& lab, const RunOptions& options,
                          Suite& suite);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_MODELS_COMMANDS_H_

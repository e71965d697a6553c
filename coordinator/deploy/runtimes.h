// `deploy --with`: a model runtime for the agent's own use.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_RUNTIMES_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_RUNTIMES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/deploy/board.h"
#include "coordinator/deploy/wheels.h"

namespace boardbench {

// On a board that has its agent, which was installed with `options`. Returns
// whether anything changed. On an error, the runtimes there are as they were.
absl::StatusOr<bool> InstallRuntime(Board& board,
                                    std::vector<std::string> options,
                                    const std::string& runtime, Wheels& wheels);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_RUNTIMES_H_

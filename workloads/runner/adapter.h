// Hands a round to the Python adapters in workloads/inference and llm, which
// are compiled into the runner so that a device needs no other files.
#ifndef BOARDBENCH_WORKLOADS_RUNNER_ADAPTER_H_
#define BOARDBENCH_WORKLOADS_RUNNER_ADAPTER_H_

#include <string_view>

#include "proto/runner.pb.h"

namespace boardbench::runner {

// Becomes the interpreter that BOARDBENCH_PYTHON names, else python3. Returns
// only if that cannot be done, with the reason.
v1::RoundReport BecomeAdapter(v1::RoundRequest request);

// The runtime's proof.py, with which the installer tries it. Empty for none.
std::string_view RuntimeProof(std::string_view runtime);

}  // namespace boardbench::runner

#endif  // BOARDBENCH_WORKLOADS_RUNNER_ADAPTER_H_

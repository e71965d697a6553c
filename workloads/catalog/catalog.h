// The workloads, as far as they can be known without running them.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_CATALOG_H_
#define BOARDBENCH_WORKLOADS_CATALOG_CATALOG_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "proto/job.pb.h"
#include "workloads/catalog/param_spec.h"
#include "workloads/catalog/params.h"

namespace boardbench::catalog {

// What a workload is to the rest of boardbench, which never goes by its name.
enum class WorkloadRole {
  // Work of our own, whose operations and bytes are known.
  kKernel,
  // A user's program, which the agent times itself.
  kCommand,
  // A user's model, on a runtime.
  kModel,
  // A user's language model, on a server that the board has. One operation is
  // one generated token.
  kLanguageModel,
  // Each finds one limit of a device, against which kernels are explained.
  // These come last.
  kArithmeticProbe,
  kBandwidthProbe,
  kLaunchProbe,
  kTransferProbe,
};

struct WorkloadSpec {
  std::string name;
  WorkloadRole role = WorkloadRole::kKernel;
  std::string summary;
  // The metrics that a result has, for `boardbench workloads`.
  std::string metrics;
  // Raise it whenever the inputs, the work or a default changes.
  uint32_t version = 1;
  // How often that has happened on one back end alone.
  std::map<std::string, uint32_t> revisions;
  std::vector<std::string> backends;
  std::vector<ParamSpec> params;

  // The same on every device, so that times compare. Null if it is unknown, or
  // the planner sets it.
  v1::Work (*work)(const Params&) = nullptr;
  // How often one operation reads the bytes of its work. Null for once.
  double (*passes)(const Params&) = nullptr;
  // The most that a round allocates, its output check included, where it may
  // use `threads` threads.
  double (*memory_bytes)(const Params&, int threads) = nullptr;
  // Rules between parameters; may be null.
  absl::Status (*check)(const Params&) = nullptr;

  // A case's version, which rises with `version` and with its revision.
  uint32_t VersionOn(const std::string& backend) const;
  // Null if there is none.
  const ParamSpec* FindParam(const std::string& param) const;
};

// Call from a namespace-scope initializer in the workload's spec.cc.
bool RegisterWorkload(WorkloadSpec spec);
// For one that other initializers add to, as no order is set among them.
bool RegisterWorkload(std::function<WorkloadSpec()> make);

// Sorted by name. No initializer may ask, since the first call fixes the list.
const std::vector<WorkloadSpec>& AllWorkloads();

// The error suggests the nearest name.
absl::StatusOr<const WorkloadSpec*> FindWorkload(const std::string& name);

// A stored run may have a workload that this build lacks: that is a kernel.
WorkloadRole RoleOf(const std::string& workload);
inline WorkloadRole RoleOf(const v1::Case& spec) {
  return RoleOf(spec.workload());
}

inline bool IsCommand(const v1::Case& spec) {
  return RoleOf(spec) == WorkloadRole::kCommand;
}
bool IsProbe(const v1::Case& spec);

// The bytes that one operation reads and writes, over all its passes.
double TrafficBytes(const v1::Case& spec);

// Whether a kernel's parameter says how to do the work, rather than what work
// to do.
bool IsVariantParam(const std::string& name);

// The first that has it.
const WorkloadSpec& WorkloadWith(WorkloadRole role);

absl::Status CheckBackend(const WorkloadSpec& workload,
                          const std::string& backend);

// Checks `given` and returns it with the defaults filled in.
absl::StatusOr<google::protobuf::Struct> CompleteParams(
    const WorkloadSpec& workload, const std::string& backend,
    const google::protobuf::Struct& given);

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_CATALOG_H_

// Whether a language model fits a device. The coordinator asks before it sends
// the model, and the agent before each round.
#ifndef BOARDBENCH_WORKLOADS_CATALOG_FIT_H_
#define BOARDBENCH_WORKLOADS_CATALOG_FIT_H_

#include <optional>
#include <string>

#include "proto/job.pb.h"

namespace boardbench::catalog {

// A parameter that no suite can give. In one device's job it takes the place of
// a case's files, and is the reason for which the agent turns the case down.
inline constexpr char kWhyUnsupported[] = "why_unsupported";

struct Memory {
  double bytes = 0;
  // Of GPUs that have their own.
  double gpu_bytes = 0;
  // It is what is free now, not all that there is.
  bool is_free = false;
};

// Whether the case may put some of its model on a GPU.
bool MayUseGpu(const v1::Case& job_case);

// Gives both numbers. Absent if it fits, and for other workloads.
std::optional<std::string> WhyModelDoesNotFit(const v1::Case& job_case,
                                              const Memory& memory);

}  // namespace boardbench::catalog

#endif  // BOARDBENCH_WORKLOADS_CATALOG_FIT_H_

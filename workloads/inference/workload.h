// The `inference` workload, whose back ends are the runtimes.
#ifndef BOARDBENCH_WORKLOADS_INFERENCE_WORKLOAD_H_
#define BOARDBENCH_WORKLOADS_INFERENCE_WORKLOAD_H_

#include <cstddef>

#include "workloads/catalog/catalog.h"

namespace boardbench::inference {

// A class for each must fit in one round's event.
inline constexpr size_t kMaxInferenceInputs = 100'000;

// With the runtimes that are registered so far.
catalog::WorkloadSpec InferenceWorkload();

}  // namespace boardbench::inference

#endif  // BOARDBENCH_WORKLOADS_INFERENCE_WORKLOAD_H_

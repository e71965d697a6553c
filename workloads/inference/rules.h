// What the coordinator and the runner both know of the `inference` workload.
#ifndef BOARDBENCH_WORKLOADS_INFERENCE_RULES_H_
#define BOARDBENCH_WORKLOADS_INFERENCE_RULES_H_

#include <cstddef>

namespace boardbench {

inline constexpr char kInferenceWorkload[] = "inference";

// A class for each must fit in one round's event.
inline constexpr size_t kMaxInferenceInputs = 100'000;

}  // namespace boardbench

#endif  // BOARDBENCH_WORKLOADS_INFERENCE_RULES_H_

// IEEE 754 half precision, as its bits.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_HALF_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_HALF_H_

#include <cstdint>

namespace boardbench::cuda {

using Half = uint16_t;

// Rounds to the nearest.
Half ToHalf(float value);
float FromHalf(Half value);

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_HALF_H_

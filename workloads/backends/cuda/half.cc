#include "workloads/backends/cuda/half.h"

#include <Eigen/Core>

namespace boardbench::cuda {

Half ToHalf(float value) {
  return Eigen::numext::bit_cast<Half>(Eigen::half(value));
}

float FromHalf(Half value) {
  return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(value));
}

}  // namespace boardbench::cuda

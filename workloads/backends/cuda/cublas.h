// The device's own cuBLAS, versions 10 to 13.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_CUBLAS_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_CUBLAS_H_

#include <string>

#include "absl/status/statusor.h"
#include "workloads/backends/cuda/gpu.h"
#include "workloads/backends/cuda/half.h"

namespace boardbench::cuda {

class Cublas {
 public:
  // Takes the newest that works with this driver and GPU. The error says why
  // none does, and is NotFound unless the case cannot go on without it either.
  static absl::StatusOr<Cublas> Open(Gpu& gpu, bool for_halves);

  // Such as "cublas 13.0".
  const std::string& name() const { return name_; }

  // c = a * b, all n by n and row after row. Halves are summed as halves.
  void Multiply(DeviceFloats a, DeviceFloats b, DeviceFloats c, int n);
  void Multiply(DevicePointer<Half> a, DevicePointer<Half> b,
                DevicePointer<Half> c, int n);

 private:
  Cublas(Gpu& gpu, const CublasFunctions& functions)
      : gpu_(&gpu), functions_(functions) {}

  int Start(bool for_halves);
  template <typename T, typename Gemm>
  void MultiplyWith(Gemm gemm, T one, DevicePointer<T> a, DevicePointer<T> b,
                    DevicePointer<T> c, int n);

  Gpu* gpu_;
  CublasFunctions functions_;
  Handle handle_ = nullptr;
  std::string name_;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_CUBLAS_H_

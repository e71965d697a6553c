// Compiles only if workloads/backends/cuda/driver_api.h agrees with the
// Toolkit.

// The headers then declare each function under the name that the library
// exports, where they would otherwise map it to its newest revision.
#define __CUDA_API_VERSION_INTERNAL
#include <cublas_v2.h>
#include <cuda.h>

#include <type_traits>

#include "workloads/backends/cuda/driver_api.h"

namespace boardbench::cuda {

// What a type is to the calling convention, in the terms that we declare.
template <typename T>
struct Plain {
  using Type = std::conditional_t<std::is_enum_v<T> && sizeof(T) == 4, int, T>;
};
template <typename T>
using PlainType = typename Plain<T>::Type;

template <typename T>
struct Plain<const T> {
  using Type = const PlainType<T>;
};
template <typename T>
struct Plain<T*> {
  using Type = PlainType<T>*;
};
template <typename Result, typename... Parameters>
struct Plain<Result(Parameters...)> {
  using Type = PlainType<Result>(PlainType<Parameters>...);
};

#define STANDS_FOR(Theirs, Ours)                   \
  template <>                                      \
  struct Plain<Theirs> {                           \
    static_assert(sizeof(Theirs) == sizeof(Ours)); \
    using Type = Ours;                             \
  }
STANDS_FOR(CUcontext, Handle);
STANDS_FOR(CUmodule, Handle);
STANDS_FOR(CUfunction, Handle);
STANDS_FOR(CUstream, Handle);
STANDS_FOR(CUevent, Handle);
STANDS_FOR(cublasHandle_t, Handle);
STANDS_FOR(CUdeviceptr, Address);
STANDS_FOR(__half, uint16_t);

#define SAME_FUNCTION(member, symbol, parameters) \
  static_assert(std::is_same_v<PlainType<decltype(symbol)>, int parameters>);
BOARDBENCH_DRIVER_FUNCTIONS(SAME_FUNCTION)
BOARDBENCH_CUBLAS_FUNCTIONS(SAME_FUNCTION)

#define SAME(ours, theirs) static_assert(int{ours} == int{theirs})
SAME(kSuccess, CUDA_SUCCESS);
SAME(kOutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
SAME(kStubLibrary, CUDA_ERROR_STUB_LIBRARY);
SAME(kDeviceUnavailable, CUDA_ERROR_DEVICE_UNAVAILABLE);
SAME(kNoDevice, CUDA_ERROR_NO_DEVICE);
SAME(kInvalidPtx, CUDA_ERROR_INVALID_PTX);
SAME(kNoPtxCompiler, CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
SAME(kOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
SAME(kLaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT);
SAME(kDriverMismatch, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
SAME(kMultiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(kIntegrated, CU_DEVICE_ATTRIBUTE_INTEGRATED);
SAME(kCanMapHostMemory, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY);
SAME(kCapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(kCapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(kErrorLog, CU_JIT_ERROR_LOG_BUFFER);
SAME(kErrorLogBytes, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
SAME(kMapIntoDevice, CU_MEMHOSTALLOC_DEVICEMAP);
SAME(kCublasSuccess, CUBLAS_STATUS_SUCCESS);
SAME(kCublasOutOfMemory, CUBLAS_STATUS_ALLOC_FAILED);
SAME(kMajorVersion, MAJOR_VERSION);
SAME(kMinorVersion, MINOR_VERSION);
SAME(kDefaultMath, CUBLAS_DEFAULT_MATH);
SAME(kTensorOpMath, CUBLAS_TENSOR_OP_MATH);
SAME(kNotTransposed, CUBLAS_OP_N);

}  // namespace boardbench::cuda

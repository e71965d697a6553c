// The part of CUDA's driver and of cuBLAS that we call. The driver's functions
// are all in CUDA 10.0 under these names, and cuBLAS's have one signature from
// version 10 to 13. A test holds all of it against the Toolkit's headers.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_DRIVER_API_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_DRIVER_API_H_

#include <cstddef>
#include <cstdint>

namespace boardbench::cuda {

// Enumerations are ints, handles are pointers, and a device is its number.
using Handle = void*;
using Address = uint64_t;

// X(member, symbol, parameters). Each returns a Result.
#define BOARDBENCH_DRIVER_FUNCTIONS(X)                                         \
  X(init, cuInit, (unsigned))                                                  \
  X(version, cuDriverGetVersion, (int*))                                       \
  X(error_name, cuGetErrorName, (int, const char**))                           \
  X(device_count, cuDeviceGetCount, (int*))                                    \
  X(device, cuDeviceGet, (int*, int))                                          \
  X(device_name, cuDeviceGetName, (char*, int, int))                           \
  X(attribute, cuDeviceGetAttribute, (int*, int, int))                         \
  X(retain_context, cuDevicePrimaryCtxRetain, (Handle*, int))                  \
  X(use_context, cuCtxSetCurrent, (Handle))                                    \
  X(synchronize, cuCtxSynchronize, ())                                         \
  X(load_module, cuModuleLoadDataEx,                                           \
    (Handle*, const void*, unsigned, int*, void**))                            \
  X(function, cuModuleGetFunction, (Handle*, Handle, const char*))             \
  X(memory_info, cuMemGetInfo_v2, (size_t*, size_t*))                          \
  X(allocate, cuMemAlloc_v2, (Address*, size_t))                               \
  X(allocate_pinned, cuMemHostAlloc, (void**, size_t, unsigned))               \
  X(mapped_address, cuMemHostGetDevicePointer_v2, (Address*, void*, unsigned)) \
  X(fill, cuMemsetD8_v2, (Address, unsigned char, size_t))                     \
  X(upload, cuMemcpyHtoD_v2, (Address, const void*, size_t))                   \
  X(download, cuMemcpyDtoH_v2, (void*, Address, size_t))                       \
  X(launch, cuLaunchKernel,                                                    \
    (Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,       \
     unsigned, Handle, void**, void**))                                        \
  X(create_event, cuEventCreate, (Handle*, unsigned))                          \
  X(record_event, cuEventRecord, (Handle, Handle))                             \
  X(elapsed_ms, cuEventElapsedTime, (float*, Handle, Handle))

// Each returns a CublasStatus. Halves are their 16 bits.
#define BOARDBENCH_CUBLAS_FUNCTIONS(X)                                       \
  X(create, cublasCreate_v2, (Handle*))                                      \
  X(property, cublasGetProperty, (int, int*))                                \
  X(set_math_mode, cublasSetMathMode, (Handle, int))                         \
  X(sgemm, cublasSgemm_v2,                                                   \
    (Handle, int, int, int, int, int, const float*, const float*, int,       \
     const float*, int, const float*, float*, int))                          \
  X(hgemm, cublasHgemm,                                                      \
    (Handle, int, int, int, int, int, const uint16_t*, const uint16_t*, int, \
     const uint16_t*, int, const uint16_t*, uint16_t*, int))

// NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration.
#define BOARDBENCH_POINTER(member, symbol, parameters) int(*member) parameters;
struct Driver {
  BOARDBENCH_DRIVER_FUNCTIONS(BOARDBENCH_POINTER)
};
struct CublasFunctions {
  BOARDBENCH_CUBLAS_FUNCTIONS(BOARDBENCH_POINTER)
};
#undef BOARDBENCH_POINTER

enum Result : int {
  kSuccess = 0,
  kOutOfMemory = 2,
  kStubLibrary = 34,
  kDeviceUnavailable = 46,
  kNoDevice = 100,
  kInvalidPtx = 218,
  kNoPtxCompiler = 221,
  kOutOfResources = 701,
  kLaunchTimeout = 702,
  kDriverMismatch = 803,
};

enum Attribute : int {
  kMultiprocessors = 16,
  kIntegrated = 18,
  kCanMapHostMemory = 19,
  kCapabilityMajor = 75,
  kCapabilityMinor = 76,
};

enum JitOption : int { kErrorLog = 5, kErrorLogBytes = 6 };

inline constexpr unsigned kMapIntoDevice = 2;

enum CublasStatus : int { kCublasSuccess = 0, kCublasOutOfMemory = 3 };
enum CublasProperty : int { kMajorVersion = 0, kMinorVersion = 1 };
enum CublasMath : int { kDefaultMath = 0, kTensorOpMath = 1 };
inline constexpr int kNotTransposed = 0;

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_DRIVER_API_H_

// libcublas, as far as boardbench calls it. Like the real one, it computes fp32
// in a shorter format when its math mode or the environment allows that.
#include <algorithm>
#include <bit>
#include <type_traits>

#include "tests/workloads/cuda/standin/machine.h"
#include "workloads/backends/cuda/driver_api.h"
#include "workloads/backends/cuda/half.h"

using boardbench::cuda::Handle;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration.
#define DECLARE(member, symbol, parameters) extern "C" int symbol parameters;
BOARDBENCH_CUBLAS_FUNCTIONS(DECLARE)

namespace boardbench::standin {
namespace {

using cuda::Half;

constexpr int kNotInitialized = 1;
constexpr int kInvalidValue = 7;
constexpr int kExecutionFailed = 13;

int math_mode = cuda::kDefaultMath;

bool ShortensFloats() {
  const char* forced = std::getenv("NVIDIA_TF32_OVERRIDE");
  return math_mode != cuda::kDefaultMath ||
         (forced != nullptr && std::string_view(forced) != "0");
}

float Widen(float value, bool shorten) {
  if (!shorten) return value;
  return std::bit_cast<float>(std::bit_cast<uint32_t>(value) & ~0x1fffU);
}
float Widen(Half value, bool /*shorten*/) { return cuda::FromHalf(value); }

// Column after column. Null unless all of it is on the device.
template <typename T>
T* OnDevice(T* address, int rows, int columns, int stride) {
  if (rows < 1 || columns < 1 || stride < rows) return nullptr;
  const size_t count = size_t{1} * stride * (columns - 1) + rows;
  return reinterpret_cast<T*>(
      machine->Find(reinterpret_cast<uint64_t>(address), count * sizeof(T)));
}

template <typename T>
int Gemm(const char* function, int transposed, int m, int n, int k, T alpha,
         const T* a, int a_stride, const T* b, int b_stride, T beta, T* c,
         int c_stride) {
  if (const int error = machine->InjectedError(function)) return error;
  a = OnDevice(a, m, k, a_stride);
  b = OnDevice(b, k, n, b_stride);
  c = OnDevice(c, m, n, c_stride);
  if (a == nullptr || b == nullptr || c == nullptr || transposed != 0 ||
      Widen(alpha, false) != 1 || Widen(beta, false) != 0) {
    return kInvalidValue;
  }
  const int error = machine->Launch([=, shorten = ShortensFloats()] {
    for (ptrdiff_t j = 0; j < n; ++j) {
      T* sums = c + j * c_stride;
      std::fill_n(sums, m, 0);
      for (ptrdiff_t l = 0; l < k; ++l) {
        const float factor = Widen(b[j * b_stride + l], shorten);
        for (ptrdiff_t i = 0; i < m; ++i) {
          const float term = Widen(a[l * a_stride + i], shorten) * factor;
          if constexpr (std::is_same_v<T, Half>) {
            // Rounding at every term is the worst that a GPU does.
            sums[i] = cuda::ToHalf(cuda::FromHalf(sums[i]) + term);
          } else {
            sums[i] += term;
          }
        }
      }
    }
    return 0;
  });
  return error == 0 ? 0 : kExecutionFailed;
}

}  // namespace

extern "C" {

int cublasCreate_v2(Handle* handle) {
  if (machine == nullptr || !machine->has_context) return kNotInitialized;
  *handle = &math_mode;
  return machine->InjectedError(__func__);
}

int cublasGetProperty(int property, int* value) {
  *value = property == cuda::kMajorVersion ? Settings().cublas_major : 0;
  return 0;
}

int cublasSetMathMode(Handle handle, int mode) {
  *static_cast<int*>(handle) = mode;
  return machine->InjectedError(mode == cuda::kTensorOpMath ? "tensor_op_math"
                                                            : __func__);
}

int cublasSgemm_v2(Handle /*handle*/, int a_operation, int b_operation, int m,
                   int n, int k, const float* alpha, const float* a,
                   int a_stride, const float* b, int b_stride,
                   const float* beta, float* c, int c_stride) {
  return Gemm(__func__, a_operation | b_operation, m, n, k, *alpha, a, a_stride,
              b, b_stride, *beta, c, c_stride);
}

int cublasHgemm(Handle /*handle*/, int a_operation, int b_operation, int m,
                int n, int k, const Half* alpha, const Half* a, int a_stride,
                const Half* b, int b_stride, const Half* beta, Half* c,
                int c_stride) {
  return Gemm(__func__, a_operation | b_operation, m, n, k, *alpha, a, a_stride,
              b, b_stride, *beta, c, c_stride);
}

}  // extern "C"
}  // namespace boardbench::standin

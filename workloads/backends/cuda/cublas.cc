#include "workloads/backends/cuda/cublas.h"

#include "absl/strings/str_cat.h"
#include "workloads/backends/cuda/libraries.h"

namespace boardbench::cuda {
namespace {

// An allowance of host memory for the library's code and workspace.
constexpr double kCublasBytes = 512 << 20;

struct Release {
  int cuda_major;
  const char* file;
};
constexpr Release kReleases[] = {{13, "libcublas.so.13"},
                                 {12, "libcublas.so.12"},
                                 {11, "libcublas.so.11"},
                                 {10, "libcublas.so.10"},
                                 {10, "libcublas.so.10.0"}};

absl::Status CublasError(int status) {
  if (status == kCublasOutOfMemory) {
    return absl::InternalError(
        "cuBLAS is out of memory on the GPU; make the case smaller, or stop "
        "other programs that use the GPU");
  }
  return absl::InternalError(absl::StrCat(
      "cuBLAS failed with status ", status,
      "; check that it is the release made for this driver and GPU"));
}

template <typename T>
T* AsPointer(DevicePointer<T> pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the GPU follows it.
  return reinterpret_cast<T*>(pointer.address);
}

}  // namespace

absl::StatusOr<Cublas> Cublas::Open(Gpu& gpu, bool for_halves) {
  const std::string none = absl::StrCat(
      "no cuBLAS for CUDA ", gpu.device().cuda_version(), " can be loaded");
  std::string why_not;
  bool claimed = false;
  for (const Release& release : kReleases) {
    if (release.cuda_major > gpu.device().driver_version / 1000) continue;
    const absl::StatusOr<CublasFunctions> functions = LoadCublas(release.file);
    if (!functions.ok()) {
      if (why_not.empty() && !absl::IsNotFound(functions.status())) {
        why_not = absl::StrCat(none, " (", functions.status().message(), ")");
      }
      continue;
    }
    if (!std::exchange(claimed, true) && !gpu.ClaimHostMemory(kCublasBytes)) {
      return gpu.status();
    }
    Cublas cublas(gpu, *functions);
    const int status = cublas.Start(for_halves);
    if (status == kCublasSuccess) return cublas;
    if (status == kCublasOutOfMemory) return CublasError(status);
    why_not =
        absl::StrCat(release.file, " does not start (status ", status, ")");
  }
  return absl::NotFoundError(why_not.empty() ? none : why_not);
}

int Cublas::Start(bool for_halves) {
  int major = 0;
  int minor = 0;
  int status = functions_.property(kMajorVersion, &major);
  if (status == kCublasSuccess)
    status = functions_.property(kMinorVersion, &minor);
  if (status == kCublasSuccess) status = functions_.create(&handle_);
  if (status != kCublasSuccess) return status;
  name_ = absl::StrCat("cublas ", major, ".", minor);
  // Version 10 uses tensor cores only if asked, and would then round fp32 to
  // fp16. Later ones use them for halves by default, and TF32 only if asked.
  const bool ask =
      for_halves && major == 10 && gpu_->device().capability_major >= 7;
  return functions_.set_math_mode(handle_, ask ? kTensorOpMath : kDefaultMath);
}

template <typename T, typename Gemm>
void Cublas::MultiplyWith(Gemm gemm, T one, DevicePointer<T> a,
                          DevicePointer<T> b, DevicePointer<T> c, int n) {
  // cuBLAS runs close to the peak, so its launches may be longer than ours: on
  // a Nano one call does up to n = 2560. Bands keep its tiles whole.
  constexpr double kLonger = 16;
  constexpr uint64_t kBand = 128;
  const T zero = 0;
  const auto multiply_bands = [&](uint64_t first, uint64_t count) {
    const uint64_t row = first * kBand;
    const int rows = Least(count * kBand, n - row);
    gpu_->LaunchThrough([&] {
      // It takes column after column, so it is given c' = b' a'.
      const int status = gemm(handle_, kNotTransposed, kNotTransposed, n, rows,
                              n, &one, AsPointer(b), n, AsPointer(a + row * n),
                              n, &zero, AsPointer(c + row * n), n);
      if (status != kCublasSuccess) gpu_->Fail(CublasError(status));
    });
  };
  gpu_->InShortRuns(DivideUp(n, kBand), kBand / kLonger * n * n,
                    multiply_bands);
}

void Cublas::Multiply(DeviceFloats a, DeviceFloats b, DeviceFloats c, int n) {
  MultiplyWith(functions_.sgemm, 1.0F, a, b, c, n);
}

void Cublas::Multiply(DevicePointer<Half> a, DevicePointer<Half> b,
                      DevicePointer<Half> c, int n) {
  MultiplyWith(functions_.hgemm, ToHalf(1), a, b, c, n);
}

}  // namespace boardbench::cuda

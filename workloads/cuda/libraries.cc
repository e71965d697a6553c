#include "workloads/cuda/libraries.h"

#include <dlfcn.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "workloads/runner/unsupported.h"

namespace boardbench::cuda {
namespace {

// Keeps the loader's first complaint.
class Library {
 public:
  explicit Library(const std::string& file)
      : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) error_ = dlerror();
  }

  template <typename Function>
  void Find(const char* symbol, Function*& function) {
    if (!error_.empty()) return;
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    if (function == nullptr) error_ = dlerror();
  }

  const std::string& error() const { return error_; }

 private:
  void* handle_;
  std::string error_;
};

void SetEnvironment() {
  // Or only a board's first round would compile.
  setenv("CUDA_CACHE_DISABLE", "1", /*replace=*/1);
  // Either could make cuBLAS compute fp32 in a shorter format.
  setenv("NVIDIA_TF32_OVERRIDE", "0", /*replace=*/1);
  setenv("CUBLAS_EMULATE_SINGLE_PRECISION", "0", /*replace=*/1);
  // Numbers the GPUs as nvidia-smi does.
  setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", /*replace=*/0);
}

}  // namespace

#define BOARDBENCH_FIND(member, symbol, parameters) \
  library.Find(#symbol, functions.member);

absl::StatusOr<Driver> LoadDriver() {
  SetEnvironment();
  Library library("libcuda.so.1");
  Driver functions{};
  BOARDBENCH_DRIVER_FUNCTIONS(BOARDBENCH_FIND)
  if (library.error().empty()) return functions;
  return Unsupported(
      absl::StrCat("no CUDA driver (", library.error(),
                   "); if the device has an NVIDIA GPU, install its driver"));
}

absl::StatusOr<CublasFunctions> LoadCublas(const std::string& file) {
  Library library(file);
  CublasFunctions functions{};
  BOARDBENCH_CUBLAS_FUNCTIONS(BOARDBENCH_FIND)
  if (library.error().empty()) return functions;
  return absl::NotFoundError(library.error());
}

}  // namespace boardbench::cuda

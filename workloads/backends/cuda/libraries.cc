#include "workloads/backends/cuda/libraries.h"

#include <dlfcn.h>
#include <glob.h>

#include <cstdlib>
#include <vector>

#include "absl/strings/str_cat.h"
#include "workloads/backends/backend.h"

namespace boardbench::cuda {
namespace {

// Keeps the loader's first complaint.
class Library {
 public:
  explicit Library(const std::string& file)
      : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) error_ = dlerror();
    // If a library that it needs is missing, the complaint names that one.
    absent_ =
        error_.starts_with(file + ": cannot open shared object file: No such");
  }

  template <typename Function>
  void Find(const char* symbol, Function*& function) {
    if (!error_.empty()) return;
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    if (function == nullptr) error_ = dlerror();
  }

  const std::string& error() const { return error_; }
  bool absent() const { return absent_; }

 private:
  void* handle_;
  std::string error_;
  bool absent_ = false;
};

// The Toolkit's installers do not always tell the loader of its folders.
std::vector<std::string> ToolkitCopies(const std::string& file) {
  std::vector<std::string> paths;
  const char* const homes[] = {std::getenv("CUDA_HOME"), "/usr/local/cuda"};
  for (const char* home : homes) {
    if (home == nullptr) continue;
    for (const char* folder : {"/lib64/", "/targets/*/lib/"}) {
      glob_t found{};
      if (glob(absl::StrCat(home, folder, file).c_str(), 0, nullptr, &found) ==
          0) {
        paths.insert(paths.end(), found.gl_pathv,
                     found.gl_pathv + found.gl_pathc);
      }
      globfree(&found);
    }
  }
  return paths;
}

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
  return backends::Unsupported(
      absl::StrCat("no CUDA driver (", library.error(),
                   "); if the device has an NVIDIA GPU, install its driver"));
}

absl::StatusOr<CublasFunctions> LoadCublas(const std::string& file) {
  Library library(file);
  // A file that the loader finds has the last word, even if it is broken.
  for (const std::string& path : ToolkitCopies(file)) {
    if (library.absent()) library = Library(path);
  }
  if (library.absent()) return absl::NotFoundError(library.error());
  CublasFunctions functions{};
  BOARDBENCH_CUBLAS_FUNCTIONS(BOARDBENCH_FIND)
  if (library.error().empty()) return functions;
  return absl::FailedPreconditionError(library.error());
}

}  // namespace boardbench::cuda

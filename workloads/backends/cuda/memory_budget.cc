#include "workloads/backends/cuda/memory_budget.h"

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/backends/backend.h"

namespace boardbench::cuda {

bool MemoryBudget::TakeFromHost(double bytes) {
  host_ += bytes;
  return HostFits() && GpuFits();
}

bool MemoryBudget::TakeFromGpu(double bytes) {
  (free_.gpu ? gpu_ : host_) += bytes;
  return HostFits() && GpuFits();
}

absl::Status MemoryBudget::status() const {
  constexpr char kRemedy[] = " free; choose a smaller size or free some memory";
  if (!GpuFits()) {
    return backends::Unsupported(absl::StrCat(
        "the case needs ", FormatBytes(gpu_), " of GPU memory and the GPU has ",
        FormatBytes(*free_.gpu), kRemedy));
  }
  if (!HostFits()) {
    return backends::Unsupported(absl::StrCat(
        "on CUDA the case needs a further ", FormatBytes(host_), " of memory",
        free_.gpu ? "" : ", which the GPU shares,", " and the device has ",
        FormatBytes(*free_.host), kRemedy));
  }
  return absl::OkStatus();
}

}  // namespace boardbench::cuda

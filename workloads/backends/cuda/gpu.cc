#include "workloads/backends/cuda/gpu.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/backends/cuda/errors.h"

namespace boardbench::cuda {

Gpu::Gpu(Device device, const Clock& clock)
    : device_(std::move(device)), clock_(clock) {
  constexpr char kDoing[] = "creating the CUDA context";
  Handle context = nullptr;
  Check(driver().retain_context(&context, device_.id), kDoing);
  if (ok()) Check(driver().use_context(context), kDoing);
  if (ok()) Check(driver().create_event(&start_, 0), kDoing);
  if (ok()) Check(driver().create_event(&stop_, 0), kDoing);
}

void Gpu::Check(int result, const char* doing) {
  if (result != kSuccess) Fail(DriverError(driver(), result, doing));
}

void Gpu::Compile(std::string_view ptx) {
  if (!ok()) return;
  char log[512] = {};
  int options[] = {kErrorLog, kErrorLogBytes};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes it so.
  void* values[] = {log, reinterpret_cast<void*>(sizeof log - 1)};
  Handle module = nullptr;
  const int result =
      driver().load_module(&module, ptx.data(), 2, options, values);
  if (result != kSuccess) {
    return Fail(DriverError(
        driver(), result,
        absl::StrCat("compiling the kernels",
                     log[0] == 0 ? "" : " (" + Printable(log) + ")")));
  }
  // A driver that loads lazily does the rest of its work here.
  constexpr std::string_view kEntry = ".entry ";
  for (size_t at = ptx.find(kEntry); at != ptx.npos && ok();
       at = ptx.find(kEntry, at)) {
    at += kEntry.size();
    const std::string_view name = ptx.substr(at, ptx.find('(', at) - at);
    Check(driver().function(&kernels_[name], module, std::string(name).c_str()),
          "loading a kernel");
  }
}

void Gpu::LimitMemory(std::optional<double> free_on_host) {
  MemoryBudget::Free free{.host = free_on_host};
  // A Jetson's own figure leaves out the page cache, which can be had.
  if (device_.integrated == 0 && ok()) {
    size_t on_gpu = 0;
    size_t total = 0;
    Check(driver().memory_info(&on_gpu, &total), "asking for the free memory");
    if (ok()) free.gpu = on_gpu;
  }
  budget_ = MemoryBudget(free);
}

bool Gpu::ClaimHostMemory(double bytes) {
  if (error_.ok()) fits_ = budget_.TakeFromHost(bytes);
  return ok();
}

problem::Floats Gpu::AllocateOnHost(size_t count) {
  return problem::Floats(ClaimHostMemory(count * sizeof(float)) ? count : 0);
}

PinnedFloats Gpu::AllocatePinned(size_t count, bool mapped) {
  const size_t bytes = count * sizeof(float);
  if (!ClaimHostMemory(bytes)) return {};
  void* memory = nullptr;
  Check(driver().allocate_pinned(&memory, bytes, mapped ? kMapIntoDevice : 0),
        "allocating pinned memory");
  if (!ok()) return {};
  std::memset(memory, 0xff, bytes);
  PinnedFloats pinned{.host = {static_cast<float*>(memory), count}};
  if (mapped) {
    Check(driver().mapped_address(&pinned.device.address, memory, 0),
          "mapping memory");
  }
  return pinned;
}

Address Gpu::AllocateBytes(size_t bytes) {
  if (error_.ok()) fits_ = budget_.TakeFromGpu(bytes);
  Address address = 0;
  if (ok()) Check(driver().allocate(&address, bytes), "allocating GPU memory");
  SpoilBytes(address, bytes);
  return address;
}

void Gpu::SpoilBytes(Address address, size_t bytes) {
  if (ok()) Check(driver().fill(address, 0xff, bytes), "clearing GPU memory");
  busy_ = true;
}

void Gpu::BeginCopy(size_t bytes) {
  ++activity_.copies;
  activity_.bytes_copied += bytes;
  if (profiling_ && busy_) Profile(activity_.syncing, [&] { Drain(); });
}

void Gpu::UploadBytes(Address to, const void* from, size_t bytes) {
  if (!ok()) return;
  BeginCopy(bytes);
  // From pageable memory, the call returns before the last bytes arrive. For a
  // small copy, waiting for them would cost more than the copy does.
  constexpr size_t kSmallBytes = 64 << 10;
  Profile(activity_.copying, [&] {
    Check(driver().upload(to, from, bytes), "copying to the GPU");
    if (profiling_ && bytes > kSmallBytes) Drain();
  });
  upload_unawaited_ = true;
}

void Gpu::DownloadBytes(void* to, Address from, size_t bytes) {
  if (!ok()) return;
  BeginCopy(bytes);
  Profile(activity_.copying, [&] {
    Check(driver().download(to, from, bytes), "copying from the GPU");
  });
  busy_ = false;
  upload_unawaited_ = false;
}

void Gpu::LaunchByName(std::string_view name, const Grid& grid,
                       void* arguments) {
  LaunchThrough([&] {
    Check(
        driver().launch(kernels_.at(name), grid.blocks, grid.layers, 1,
                        grid.threads, 1, 1, grid.shared_floats * sizeof(float),
                        /*stream=*/nullptr, &arguments, nullptr),
        "launching a kernel");
  });
}

void Gpu::Drain() {
  Check(driver().synchronize(), "running a kernel");
  busy_ = false;
}

void Gpu::Synchronize() {
  if (!ok() || !(busy_ || upload_unawaited_)) return;
  ++activity_.syncs;
  Profile(activity_.syncing, [&] { Drain(); });
  upload_unawaited_ = false;
}

Grid Gpu::GridFor(uint64_t items) const {
  // A multiprocessor holds up to eight. Many waves of them keep the last one,
  // which is not full, short.
  constexpr uint64_t kBlocksEach = 8 * 32;
  return {.blocks = std::min(DivideUp(items, kBlockThreads),
                             kBlocksEach * device_.multiprocessors),
          .threads = BlockThreads(items)};
}

void Gpu::RecordEvent(Handle event) {
  if (!ok()) return;
  Check(driver().record_event(event, /*stream=*/nullptr), "running a kernel");
  busy_ = true;
}

Seconds Gpu::ReadStopwatch() {
  float milliseconds = 0;
  if (ok()) {
    Check(driver().elapsed_ms(&milliseconds, start_, stop_),
          "reading the GPU's clock");
  }
  return Seconds(milliseconds / 1e3);
}

}  // namespace boardbench::cuda

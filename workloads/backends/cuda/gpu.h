// A context on a GPU, and an account of what it is asked to do.
#ifndef BOARDBENCH_WORKLOADS_BACKENDS_CUDA_GPU_H_
#define BOARDBENCH_WORKLOADS_BACKENDS_CUDA_GPU_H_

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "common/base/clock.h"
#include "workloads/backends/cuda/arguments.h"
#include "workloads/backends/cuda/device.h"
#include "workloads/backends/cuda/memory_budget.h"
#include "workloads/problem/buffer.h"

namespace boardbench::cuda {

struct Grid {
  uint64_t blocks = 1;
  unsigned threads = kBlockThreads;
  unsigned shared_floats = 0;
  // The grid's second dimension.
  unsigned layers = 1;
};

struct Activity {
  uint64_t launches = 0;
  uint64_t syncs = 0;
  uint64_t copies = 0;
  uint64_t bytes_copied = 0;
  // The host's time in the calls; only while profiling.
  Seconds launching{};
  Seconds copying{};
  Seconds syncing{};
};

// Page-locked host memory. Only mapped memory has an address on the GPU.
struct PinnedFloats {
  std::span<float> host;
  DeviceFloats device;
};

// Work runs in the order given. After the first error every method does
// nothing, and status() has it. Nothing is freed: a runner serves one round,
// and the driver cleans up after its process.
class Gpu {
 public:
  // Uses the primary context, because cuBLAS does.
  Gpu(Device device, const Clock& clock);

  const Device& device() const { return device_; }
  bool ok() const { return error_.ok() && fits_; }
  absl::Status status() const { return fits_ ? error_ : budget_.status(); }
  void Fail(const absl::Status& error) { error_.Update(error); }

  // `ptx` must end in a NUL and outlive this.
  void Compile(std::string_view ptx);

  // Allocations from here on must fit in what is free.
  void LimitMemory(std::optional<double> free_on_host);
  // Counts host memory that the caller is about to use. False if it must not.
  bool ClaimHostMemory(double bytes);
  problem::Floats AllocateOnHost(size_t count);
  PinnedFloats AllocatePinned(size_t count, bool mapped);
  template <typename T = float>
  DevicePointer<T> Allocate(size_t count) {
    return {AllocateBytes(count * sizeof(T))};
  }
  // Fills with NaNs, as Allocate does: what was there must pass no check.
  template <typename T>
  void Spoil(DevicePointer<T> values, size_t count) {
    SpoilBytes(values.address, count * sizeof(T));
  }

  // The host's memory may be reused on return.
  void UploadBytes(Address to, const void* from, size_t bytes);
  void DownloadBytes(void* to, Address from, size_t bytes);
  template <typename T>
  void Upload(DevicePointer<T> to, const T* from, size_t count) {
    UploadBytes(to.address, from, count * sizeof(T));
  }
  template <typename T>
  void Download(T* to, DevicePointer<T> from, size_t count) {
    DownloadBytes(to, from.address, count * sizeof(T));
  }

  template <typename Arguments>
  void Launch(const Grid& grid, Arguments arguments) {
    LaunchByName(Arguments::kName, grid, &arguments);
  }
  // Counts as a launch whatever `enqueue` has a library do.
  template <typename Enqueue>
  void LaunchThrough(const Enqueue& enqueue) {
    if (!ok()) return;
    ++activity_.launches;
    busy_ = true;
    Profile(activity_.launching, enqueue);
  }

  // Does nothing if the GPU is known to be idle.
  void Synchronize();

  // Enough blocks to keep the GPU busy on `items` that a kernel strides over.
  Grid GridFor(uint64_t items) const;

  // Calls launch(first, count) for runs of `items` that each cost so many
  // multiply-adds, keeping every run far below the driver's 5 s watchdog.
  template <typename LaunchRun>
  void InShortRuns(uint64_t items, double cost, const LaunchRun& launch) {
    // 9 ms at the peak rate of a Nano, the slowest that we serve.
    constexpr double kPerMultiprocessor = 0x1p30;
    const auto most = static_cast<uint64_t>(std::clamp(
        kPerMultiprocessor * device_.multiprocessors / cost, 1.0, 0x1p30));
    for (uint64_t first = 0; first < items && ok(); first += most) {
      launch(first, std::min(most, items - first));
    }
  }

  // A stopwatch on the GPU's own clock. Read it after Synchronize.
  void StartStopwatch() { RecordEvent(start_); }
  void StopStopwatch() { RecordEvent(stop_); }
  Seconds ReadStopwatch();

  // Returns the account and starts a new one.
  Activity TakeActivity() { return std::exchange(activity_, {}); }
  // Times each call, and keeps waiting for kernels out of the copies' time.
  void SetProfiling(bool on) { profiling_ = on; }

 private:
  const Driver& driver() const { return device_.driver; }
  void Check(int result, const char* doing);
  Address AllocateBytes(size_t bytes);
  void SpoilBytes(Address address, size_t bytes);
  void LaunchByName(std::string_view name, const Grid& grid, void* arguments);
  void RecordEvent(Handle event);
  void Drain();
  void BeginCopy(size_t bytes);

  template <typename Call>
  void Profile(Seconds& total, const Call& call) {
    if (!profiling_) return call();
    const Instant start = clock_.Now();
    call();
    total += clock_.Now() - start;
  }

  const Device device_;
  const Clock& clock_;
  absl::Status error_;
  MemoryBudget budget_;
  bool fits_ = true;
  std::map<std::string_view, Handle> kernels_;
  Handle start_ = nullptr;
  Handle stop_ = nullptr;
  Activity activity_;
  // With anything but an upload.
  bool busy_ = false;
  // Profiling leaves this set, so that it counts the waits that a sample makes.
  bool upload_unawaited_ = false;
  bool profiling_ = false;
};

}  // namespace boardbench::cuda

#endif  // BOARDBENCH_WORKLOADS_BACKENDS_CUDA_GPU_H_

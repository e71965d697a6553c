#include "tests/workloads/cuda/standin/machine.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <new>
#include <utility>

#include "workloads/backends/cuda/driver_api.h"

namespace boardbench::standin {
namespace {

// An address is this tag, the allocation's number, and an offset.
constexpr uint64_t kTag = uint64_t{0xde7a} << 48;
constexpr int kOffsetBits = 36;

constexpr size_t kQueueLength = 1024;
// Reading a thread's processor time is a system call.
constexpr double kWorthTimingSeconds = 1e-3;

double ThreadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

}  // namespace

Machine* machine = nullptr;

std::map<std::string, Kernel>& Kernels() {
  static auto* const kernels = new std::map<std::string, Kernel>;
  return *kernels;
}

double NowInSeconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double>(now).count();
}

void Spin(double seconds) {
  if (seconds <= 0) return;
  const double end = NowInSeconds() + seconds;
  while (NowInSeconds() < end) {
  }
}

int Machine::InjectedError(std::string_view function) {
  return function == settings.fail && ++failing_calls_ >= settings.from
             ? settings.error
             : 0;
}

uint64_t Machine::Add(size_t bytes, bool reachable) {
  auto* memory =
      static_cast<std::byte*>(::operator new (bytes, std::align_val_t{256}));
  allocations_.push_back({memory, bytes, reachable});
  return kTag | (allocations_.size() - 1) << kOffsetBits;
}

uint64_t Machine::Allocate(size_t bytes) {
  if (bytes > FreeBytes()) return 0;
  used_ += bytes;
  return Add(bytes, /*reachable=*/true);
}

void* Machine::AllocatePinned(size_t bytes, bool mapped) {
  Add(bytes, mapped);
  return allocations_.back().memory;
}

uint64_t Machine::MappedAddress(const void* host) const {
  for (uint64_t i = 0; i < allocations_.size(); ++i) {
    if (allocations_[i].memory == host && allocations_[i].reachable) {
      return kTag | i << kOffsetBits;
    }
  }
  return 0;
}

size_t Machine::FreeBytes() const {
  return static_cast<size_t>(settings.memory_mib * (1 << 20)) - used_;
}

std::byte* Machine::Find(uint64_t address, size_t bytes) const {
  const uint64_t index = (address ^ kTag) >> kOffsetBits;
  const uint64_t offset = address % (uint64_t{1} << kOffsetBits);
  if (index >= allocations_.size()) return nullptr;
  const Allocation& allocation = allocations_[index];
  if (!allocation.reachable || offset + bytes > allocation.bytes)
    return nullptr;
  return allocation.memory + offset;
}

int Machine::Launch(std::function<int()> work) {
  Spin(settings.launch_us * 1e-6);
  if (queue_.size() >= kQueueLength) Drain();
  if (++launches_ == settings.lose_launch) return error_;
  if (const int error = InjectedError("kernel")) {
    work = [error] { return error; };
  }
  Enqueue(std::move(work));
  return error_;
}

void Machine::Enqueue(std::function<int()> work) {
  queue_.push_back(std::move(work));
}

int Machine::Drain() {
  static double thread_seconds = ThreadSeconds();
  for (; !queue_.empty(); queue_.pop_front()) {
    if (error_ != 0) continue;
    const double start = NowInSeconds();
    error_ = queue_.front()();
    const double took = NowInSeconds() - start;
    if (took < kWorthTimingSeconds) continue;
    // Both overestimate: one has the time spent descheduled, and the other has
    // what the thread did since the last long kernel.
    const double before = std::exchange(thread_seconds, ThreadSeconds());
    if (std::min(took, thread_seconds - before) > settings.watchdog_ms * 1e-3) {
      error_ = cuda::kLaunchTimeout;
    }
  }
  return error_;
}

}  // namespace boardbench::standin

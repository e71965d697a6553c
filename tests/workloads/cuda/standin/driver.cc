// libcuda.so.1, as far as boardbench calls it. It runs the host's build of the
// kernel that the PTX names, and refuses what a Jetson Nano would.
#include <cstdio>
#include <cstring>
#include <optional>

#include "tests/workloads/cuda/standin/blocks.h"
#include "tests/workloads/cuda/standin/machine.h"
#include "workloads/backends/cuda/driver_api.h"

using boardbench::cuda::Address;
using boardbench::cuda::Handle;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a declaration.
#define DECLARE(member, symbol, parameters) extern "C" int symbol parameters;
BOARDBENCH_DRIVER_FUNCTIONS(DECLARE)

namespace boardbench::standin {
namespace {

constexpr int kInvalidValue = 1;
constexpr int kNotInitialized = 3;
constexpr int kInvalidDevice = 101;
constexpr int kInvalidContext = 201;
constexpr int kNotFound = 500;
constexpr int kNotReady = 600;

constexpr unsigned kMostThreads = 1024;
constexpr unsigned kRegistersPerBlock = 32768;
// The most that the test of ptxas allows a kernel.
constexpr unsigned kRegistersPerThread = 128;
constexpr unsigned kMostSharedBytes = 48 << 10;
constexpr unsigned kMostBlocks = 0x7fffffff;
constexpr unsigned kMostLayers = 65535;

struct Function {
  Kernel kernel;
  unsigned most_threads;
};

struct Objects {
  std::deque<Machine> machines;
  std::deque<std::string> modules;
  std::deque<Function> functions;
  std::deque<std::optional<double>> events;
};
Objects& objects = *new Objects;

// The number that follows `mark` in `text`, or 0.
unsigned NumberAfter(const std::string& text, const std::string& mark,
                     size_t from = 0) {
  const size_t at = text.find(mark, from);
  return at == text.npos ? 0 : std::atoi(text.c_str() + at + mark.size());
}

int Refusal(std::string_view function, bool needs_context) {
  if (machine == nullptr) return kNotInitialized;
  if (needs_context && !machine->has_context) return kInvalidContext;
  return machine->InjectedError(function);
}

#define BEGIN(needs_context) \
  if (const int error = Refusal(__func__, needs_context)) return error
constexpr bool kNeedsContext = true;

// A copy waits for the work before it.
int Copy(void* to, const void* from, size_t bytes) {
  if (const int error = machine->Drain()) return error;
  if (to == nullptr || from == nullptr) return kInvalidValue;
  Spin(machine->settings.copy_us * 1e-6);
  std::memcpy(to, from, bytes);
  return 0;
}

}  // namespace

extern "C" {

int cuInit(unsigned flags) {
  machine = &objects.machines.emplace_back();
  BEGIN(!kNeedsContext);
  if (flags != 0) return kInvalidValue;
  return machine->settings.gpus == 0 ? cuda::kNoDevice : cuda::kSuccess;
}

int cuDriverGetVersion(int* version) {
  *version = Settings().driver_version;
  return 0;
}

int cuGetErrorName(int error, const char** name) {
  static constexpr std::pair<int, const char*> kNames[] = {
      {kInvalidValue, "CUDA_ERROR_INVALID_VALUE"},
      {cuda::kOutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY"},
      {cuda::kInvalidPtx, "CUDA_ERROR_INVALID_PTX"},
      {kIllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS"},
      {cuda::kOutOfResources, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"},
      {cuda::kLaunchTimeout, "CUDA_ERROR_LAUNCH_TIMEOUT"},
      {kLaunchFailed, "CUDA_ERROR_LAUNCH_FAILED"}};
  *name = nullptr;
  for (const auto& [code, text] : kNames) {
    if (code == error) *name = text;
  }
  return *name == nullptr ? kInvalidValue : 0;
}

int cuDeviceGetCount(int* count) {
  BEGIN(!kNeedsContext);
  *count = machine->settings.gpus;
  return 0;
}

int cuDeviceGet(int* device, int index) {
  BEGIN(!kNeedsContext);
  *device = index;
  return index < machine->settings.gpus ? 0 : kInvalidDevice;
}

int cuDeviceGetName(char* name, int size, int device) {
  BEGIN(!kNeedsContext);
  std::snprintf(name, size, "stand-in %d (not a GPU)", device);
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  BEGIN(!kNeedsContext);
  const Settings& settings = machine->settings;
  const std::map<int, int> values = {
      {cuda::kMultiprocessors, settings.multiprocessors},
      {cuda::kIntegrated, settings.integrated},
      {cuda::kCanMapHostMemory, settings.can_map},
      {cuda::kCapabilityMajor, settings.capability / 10},
      {cuda::kCapabilityMinor, settings.capability % 10}};
  if (!values.contains(attribute)) return kInvalidValue;
  *value = values.at(attribute);
  return 0;
}

int cuDevicePrimaryCtxRetain(Handle* context, int /*device*/) {
  BEGIN(!kNeedsContext);
  Spin(machine->settings.init_ms * 1e-3);
  *context = machine;
  return 0;
}

int cuCtxSetCurrent(Handle context) {
  BEGIN(!kNeedsContext);
  machine->has_context = context == machine;
  return 0;
}

int cuCtxSynchronize() {
  BEGIN(kNeedsContext);
  return machine->Drain();
}

int cuModuleLoadDataEx(Handle* module, const void* image, unsigned count,
                       int* options, void** values) {
  BEGIN(kNeedsContext);
  std::string& ptx =
      objects.modules.emplace_back(static_cast<const char*>(image));
  *module = &ptx;
  const char* no_cache = std::getenv("CUDA_CACHE_DISABLE");
  const char* complaint = nullptr;
  if (no_cache == nullptr || std::string_view(no_cache) != "1") {
    complaint = "a real driver would have used its cache";
  } else if (ptx.find("\n.version 6.3\n") == ptx.npos) {
    complaint = "CUDA 10.0 takes PTX up to 6.3";
  } else if (static_cast<int>(NumberAfter(ptx, ".target sm_")) >
             machine->settings.capability) {
    complaint = "the PTX is for a newer GPU";
  }
  if (complaint == nullptr) return 0;
  if (count == 2 && options[0] == cuda::kErrorLog) {
    std::snprintf(static_cast<char*>(values[0]),
                  reinterpret_cast<size_t>(values[1]), "%s", complaint);
  }
  return cuda::kInvalidPtx;
}

int cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  BEGIN(kNeedsContext);
  const std::string& ptx = *static_cast<std::string*>(module);
  const size_t entry = ptx.find(std::string(".entry ") + name + "(");
  if (entry == ptx.npos || !Kernels().contains(name)) return kNotFound;
  const Kernel& kernel = Kernels().at(name);
  // Both compilers must lay the arguments out alike.
  if (NumberAfter(ptx, "_param_0[", entry) != kernel.argument_bytes) {
    return cuda::kInvalidPtx;
  }
  objects.functions.push_back({kernel, NumberAfter(ptx, ".maxntid ", entry)});
  *function = &objects.functions.back();
  return 0;
}

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  BEGIN(kNeedsContext);
  *free = machine->FreeBytes();
  *total = machine->settings.memory_mib * (1 << 20);
  return 0;
}

int cuMemAlloc_v2(Address* address, size_t bytes) {
  BEGIN(kNeedsContext);
  if (bytes == 0) return kInvalidValue;
  *address = machine->Allocate(bytes);
  return *address == 0 ? cuda::kOutOfMemory : cuda::kSuccess;
}

int cuMemHostAlloc(void** host, size_t bytes, unsigned flags) {
  BEGIN(kNeedsContext);
  *host = machine->AllocatePinned(bytes, (flags & cuda::kMapIntoDevice) != 0);
  return 0;
}

int cuMemHostGetDevicePointer_v2(Address* address, void* host, unsigned flags) {
  BEGIN(kNeedsContext);
  *address = machine->MappedAddress(host);
  return *address == 0 || flags != 0 ? kInvalidValue : 0;
}

int cuMemsetD8_v2(Address address, unsigned char value, size_t bytes) {
  BEGIN(kNeedsContext);
  std::byte* memory = machine->Find(address, bytes);
  if (memory == nullptr) return kInvalidValue;
  machine->Enqueue([=] {
    std::memset(memory, value, bytes);
    return 0;
  });
  return 0;
}

int cuMemcpyHtoD_v2(Address to, const void* from, size_t bytes) {
  BEGIN(kNeedsContext);
  return Copy(machine->Find(to, bytes), from, bytes);
}

int cuMemcpyDtoH_v2(void* to, Address from, size_t bytes) {
  BEGIN(kNeedsContext);
  const int error = Copy(to, machine->Find(from, bytes), bytes);
  const auto flipped = static_cast<size_t>(machine->settings.flip_byte);
  if (error == 0 && flipped < bytes) static_cast<char*>(to)[flipped] ^= 0x40;
  return error;
}

// For the peer in tests/bench.
int cuMemcpyDtoD_v2(Address to, Address from, size_t bytes) {
  BEGIN(kNeedsContext);
  return Copy(machine->Find(to, bytes), machine->Find(from, bytes), bytes);
}

int cuLaunchKernel(Handle handle, unsigned blocks, unsigned layers,
                   unsigned grid_z, unsigned threads, unsigned block_y,
                   unsigned block_z, unsigned shared_bytes, Handle stream,
                   void** parameters, void** extra) {
  BEGIN(kNeedsContext);
  const auto& function = *static_cast<Function*>(handle);
  const auto within = [](unsigned count, unsigned most) {
    return count >= 1 && count <= most;
  };
  if (!within(blocks, kMostBlocks) || !within(layers, kMostLayers) ||
      !within(grid_z, kMostLayers) || !within(threads, kMostThreads) ||
      block_y != 1 || block_z != 1 || shared_bytes > kMostSharedBytes ||
      stream != nullptr || extra != nullptr) {
    return kInvalidValue;
  }
  if (threads * kRegistersPerThread > kRegistersPerBlock) {
    return cuda::kOutOfResources;
  }
  if (threads > function.most_threads) return kInvalidValue;

  const auto* first = static_cast<const std::byte*>(parameters[0]);
  const Geometry geometry{{blocks, layers, grid_z}, threads, shared_bytes};
  return machine->Launch(
      [geometry, run = function.kernel.run,
       arguments = std::vector(first, first + function.kernel.argument_bytes)] {
        return RunGrid(geometry, machine->settings.order,
                       [&] { run(arguments.data()); });
      });
}

int cuEventCreate(Handle* event, unsigned /*flags*/) {
  BEGIN(kNeedsContext);
  *event = &objects.events.emplace_back();
  return 0;
}

int cuEventRecord(Handle event, Handle /*stream*/) {
  BEGIN(kNeedsContext);
  auto& time = *static_cast<std::optional<double>*>(event);
  time.reset();
  const bool was_idle = machine->idle();
  machine->Enqueue([&time] {
    time = NowInSeconds();
    return 0;
  });
  return was_idle ? machine->Drain() : 0;
}

int cuEventElapsedTime(float* milliseconds, Handle start, Handle stop) {
  BEGIN(kNeedsContext);
  const auto& from = *static_cast<std::optional<double>*>(start);
  const auto& to = *static_cast<std::optional<double>*>(stop);
  if (!from || !to) return kNotReady;
  *milliseconds = (*to - *from) * 1e3;
  return 0;
}

}  // extern "C"
}  // namespace boardbench::standin

// The processors and memory that this process may use. `root` is where /proc
// and /sys are found: "/" outside tests.
#ifndef BOARDBENCH_COMMON_OS_RESOURCES_H_
#define BOARDBENCH_COMMON_OS_RESOURCES_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/base/clock.h"
#include "common/os/files.h"

namespace boardbench::os {

// Processors in the affinity mask, capped by the control groups' quota.
int UsableCpus(const Path& root);

// The quota alone, rounded down so that spinning threads are not throttled,
// and at least 1.
std::optional<int> CpuQuota(const Path& root);

// The lowest limit of the control groups, if it is below the size of the RAM.
std::optional<uint64_t> MemoryLimitBytes(const Path& root);

// What can be allocated without swapping or meeting a control group's limit.
std::optional<uint64_t> AvailableMemoryBytes(const Path& root);

struct ProcessorUse {
  // User and system time.
  Seconds time{};
  // How often the kernel took a core away.
  double preemptions = 0;
};

// By all of this process's threads, since it started.
ProcessorUse ProcessorUseSoFar();

// The value of `key` in a file of "Key:  123 kB" lines, such as /proc/meminfo.
std::optional<uint64_t> ReadKibibyteField(const Path& file,
                                          std::string_view key);

}  // namespace boardbench::os

#endif  // BOARDBENCH_COMMON_OS_RESOURCES_H_

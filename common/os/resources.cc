#include "common/os/resources.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace boardbench::os {
namespace {

std::vector<std::string> ReadWords(const Path& file) {
  return absl::StrSplit(ReadFile(file).value_or(""), absl::ByAnyChar(" \t\n:"),
                        absl::SkipEmpty());
}

// Absent for "max" and -1, which mean no limit.
std::optional<uint64_t> NumberAt(const std::vector<std::string>& words,
                                 size_t index) {
  uint64_t value = 0;
  if (index < words.size() && absl::SimpleAtoi(words[index], &value)) {
    return value;
  }
  return std::nullopt;
}

std::optional<uint64_t> ReadNumber(const Path& file) {
  return NumberAt(ReadWords(file), 0);
}

std::optional<uint64_t> ReadField(const Path& file, std::string_view key) {
  const std::string text = ReadFile(file).value_or("");
  bool found = false;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\n:"), absl::SkipEmpty())) {
    if (found) return NumberAt({std::string(word)}, 0);
    found = key == std::string_view(word.data(), word.size());
  }
  return std::nullopt;
}

// The folders of this process's groups and their ancestors, in the unified
// hierarchy and the version 1 `controller`. A limit in any of them applies. In
// a container only the topmost may exist.
std::vector<Path> ControlGroups(const Path& root,
                                const std::string& controller) {
  std::vector<Path> folders;
  const std::string table = ReadFile(root / "proc/self/cgroup").value_or("");
  for (const absl::string_view line : absl::StrSplit(table, '\n')) {
    const std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    Path folder = root / "sys/fs/cgroup";
    if (!fields[1].empty()) {
      if (("," + fields[1] + ",").find("," + controller + ",") ==
          std::string::npos) {
        continue;
      }
      folder /= controller;
    }
    folders.push_back(folder);
    for (const Path& part : Path(fields[2]).relative_path()) {
      folders.push_back(folder /= part);
    }
  }
  return folders;
}

template <typename T>
void KeepLeast(std::optional<T>& least, T value) {
  least = std::min(least.value_or(value), value);
}

struct MemoryFiles {
  const char* limit;
  const char* usage;
  const char* inactive_cache;
  const char* active_cache;
};

constexpr MemoryFiles kMemoryFiles[] = {
    {"memory.max", "memory.current", "inactive_file", "active_file"},
    {"memory.high", "memory.current", "inactive_file", "active_file"},
    {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file",
     "total_active_file"},
};

}  // namespace

std::optional<int> CpuQuota(const Path& root) {
  std::optional<int> cpus;
  for (const Path& group : ControlGroups(root, "cpu")) {
    const std::vector<std::string> unified = ReadWords(group / "cpu.max");
    const std::optional<uint64_t> quota =
        unified.empty() ? ReadNumber(group / "cpu.cfs_quota_us")
                        : NumberAt(unified, 0);
    if (!quota) continue;
    const std::optional<uint64_t> period =
        unified.empty() ? ReadNumber(group / "cpu.cfs_period_us")
                        : NumberAt(unified, 1);
    if (period.value_or(0) == 0) continue;
    KeepLeast(cpus, static_cast<int>(std::clamp<uint64_t>(*quota / *period, 1,
                                                          CPU_SETSIZE)));
  }
  return cpus;
}

int UsableCpus(const Path& root) {
  cpu_set_t allowed;
  const int cpus =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0
          ? CPU_COUNT(&allowed)
          : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return std::min(cpus, CpuQuota(root).value_or(cpus));
}

std::optional<uint64_t> MemoryLimitBytes(const Path& root) {
  // Version 1 writes "no limit" as a huge number.
  const uint64_t ram = ReadKibibyteField(root / "proc/meminfo", "MemTotal")
                           .value_or(uint64_t{1} << 60);
  std::optional<uint64_t> least;
  for (const Path& group : ControlGroups(root, "memory")) {
    for (const MemoryFiles& files : kMemoryFiles) {
      const uint64_t limit = ReadNumber(group / files.limit).value_or(ram);
      if (limit < ram) KeepLeast(least, limit);
    }
  }
  return least;
}

std::optional<uint64_t> AvailableMemoryBytes(const Path& root) {
  std::optional<uint64_t> available =
      ReadKibibyteField(root / "proc/meminfo", "MemAvailable");
  for (const Path& group : ControlGroups(root, "memory")) {
    for (const MemoryFiles& files : kMemoryFiles) {
      const std::optional<uint64_t> limit = ReadNumber(group / files.limit);
      if (!limit) continue;
      // The kernel gives the page cache back before it swaps or kills.
      const Path statistics = group / "memory.stat";
      const uint64_t cache =
          ReadField(statistics, files.inactive_cache).value_or(0) +
          ReadField(statistics, files.active_cache).value_or(0);
      const uint64_t usage = ReadNumber(group / files.usage).value_or(0);
      const uint64_t held = usage - std::min(usage, cache);
      KeepLeast(available, *limit - std::min(*limit, held));
    }
  }
  return available;
}

std::optional<uint64_t> ReadKibibyteField(const Path& file,
                                          std::string_view key) {
  const std::optional<uint64_t> kibibytes = ReadField(file, key);
  if (!kibibytes) return std::nullopt;
  return *kibibytes * 1024;
}

ProcessorUse ProcessorUseSoFar() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto length = [](const timeval& time) {
    return std::chrono::seconds(time.tv_sec) +
           std::chrono::microseconds(time.tv_usec);
  };
  return {length(usage.ru_utime) + length(usage.ru_stime),
          static_cast<double>(usage.ru_nivcsw)};
}

}  // namespace boardbench::os

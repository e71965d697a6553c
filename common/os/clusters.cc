#include "common/os/clusters.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/os/affinity.h"
#include "common/os/core_kinds.h"

namespace boardbench::os {
namespace {

using ReadText = std::function<std::string(const Path&)>;
using Fields = std::map<std::string, std::string>;

struct CpuInfo {
  std::map<int, Fields> by_cpu;
  // The first value of each key.
  Fields first;
};

CpuInfo ParseCpuInfo(const std::string& text) {
  constexpr size_t kMostValueBytes = 200;
  CpuInfo info;
  Fields* own = &info.first;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> pair =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    const std::string key(absl::StripAsciiWhitespace(pair.first));
    const std::string value(
        absl::StripAsciiWhitespace(pair.second).substr(0, kMostValueBytes));
    if (uint32_t cpu = 0; key == "processor" && absl::SimpleAtoi(value, &cpu) &&
                          cpu < CPU_SETSIZE) {
      own = &info.by_cpu[static_cast<int>(cpu)];
    }
    own->emplace(key, value);
    info.first.emplace(key, value);
  }
  return info;
}

// Kernels before 3.19 list every CPU, but describe only the one that reads the
// file. So it is read on each, where that is allowed.
void DescribeEachCpu(const ReadText& read, CpuInfo& info) {
  for (auto& [cpu, own] : info.by_cpu) {
    if (!RunOnlyOn({cpu}).ok()) continue;
    Fields seen = ParseCpuInfo(read("proc/cpuinfo")).first;
    if (!seen.contains("CPU part")) continue;
    for (const char* key : {"CPU implementer", "CPU part"})
      own[key] = seen[key];
  }
}

bool DescribesOneOfSeveral(const CpuInfo& info) {
  return info.by_cpu.size() > 1 &&
         std::ranges::count_if(info.by_cpu, [](const auto& entry) {
           return entry.second.contains("CPU part");
         }) == 1;
}

// A figure that cannot be read is 0.
struct OnlineCpu {
  int number = 0;
  CoreKind kind;
  // The same for a core's hyper-threads.
  std::string core_id;
  double max_mhz = 0;
  double allowed_mhz = 0;
  // The scheduler's idea of its speed.
  double capacity = 0;
};

int ArmId(const std::string& hexadecimal) {
  return static_cast<int>(std::strtoul(hexadecimal.c_str(), nullptr, 16) &
                          0xfff);
}

// Each of Intel's kinds has performance counters of its own.
std::map<int, CoreKind> HybridKinds(const ReadText& read) {
  std::map<int, CoreKind> kinds;
  for (const auto& [counters, kind] :
       {std::pair("cpu_core", CoreKind{"P-core", CoreKind::kBig}),
        std::pair("cpu_atom", CoreKind{"E-core", CoreKind::kLittle}),
        std::pair("cpu_lowpower", CoreKind{"LPE-core", CoreKind::kTiny})}) {
    const std::string list = read(Path("sys/devices") / counters / "cpus");
    for (const int cpu : ParseCpuList(list).value_or(Cpus())) kinds[cpu] = kind;
  }
  return kinds;
}

std::vector<OnlineCpu> ReadOnlineCpus(const ReadText& read, CpuInfo info,
                                      bool arm) {
  Cpus listed;
  for (const auto& [cpu, fields] : info.by_cpu) listed.insert(cpu);
  if (listed.empty()) listed = {0};
  std::map<int, CoreKind> hybrid;
  if (!arm) hybrid = HybridKinds(read);
  std::vector<OnlineCpu> cpus;
  for (const int cpu :
       ParseCpuList(read("sys/devices/system/cpu/online")).value_or(listed)) {
    const auto number = [&](const char* file) -> double {
      uint32_t value = 0;
      const Path path = absl::StrCat("sys/devices/system/cpu/cpu", cpu, file);
      return absl::SimpleAtoi(read(path), &value) ? value : 0;
    };
    Fields& own = info.by_cpu[cpu];
    Fields& ids = own.contains("CPU part") ? own : info.first;
    cpus.push_back({.number = cpu,
                    .kind = arm ? ArmCoreKind(ArmId(ids["CPU implementer"]),
                                              ArmId(ids["CPU part"]))
                                : hybrid[cpu],
                    .core_id = own.contains("core id")
                                   ? own["physical id"] + " " + own["core id"]
                                   : absl::StrCat(cpu),
                    .max_mhz = number("/cpufreq/cpuinfo_max_freq") / 1e3,
                    .allowed_mhz = number("/cpufreq/scaling_max_freq") / 1e3,
                    .capacity = number("/cpu_capacity")});
  }
  return cpus;
}

// Its fastest CPU is the first.
using Group = std::vector<OnlineCpu>;

// The top clocks of like cores differ a little, as an RK3588's two pairs do by
// their silicon. An x86's favoured cores step up through a wider range, and
// only a leap sets compact cores apart.
bool Belongs(const OnlineCpu& cpu, const Group& group, bool arm) {
  return cpu.kind.name == group.front().kind.name &&
         (cpu.max_mhz == 0 ||
          cpu.max_mhz >=
              (arm ? 0.9 * group.front().max_mhz : 0.8 * group.back().max_mhz));
}

std::vector<Group> FastestFirst(std::vector<OnlineCpu> cpus, bool arm) {
  std::ranges::stable_sort(cpus, [](const OnlineCpu& a, const OnlineCpu& b) {
    return std::tie(a.kind.name, b.max_mhz) < std::tie(b.kind.name, a.max_mhz);
  });
  std::vector<Group> groups;
  for (const OnlineCpu& cpu : cpus) {
    if (groups.empty() || !Belongs(cpu, groups.back(), arm))
      groups.emplace_back();
    groups.back().push_back(cpu);
  }
  // The kind goes before the capacity, which is right only if the device tree
  // has each core's speed. A part that we lack is newer than those beside it.
  const bool all_known = std::ranges::none_of(cpus, [](const OnlineCpu& cpu) {
    return cpu.kind.size == CoreKind::kUnknown;
  });
  std::ranges::sort(groups, std::greater<>(), [&](const Group& group) {
    const OnlineCpu& cpu = group.front();
    return std::tuple(all_known ? cpu.kind.size : CoreKind::kUnknown,
                      cpu.capacity, cpu.max_mhz,
                      cpu.kind.size == CoreKind::kUnknown, cpu.number);
  });
  return groups;
}

Cluster ClusterOf(const Group& group, const std::vector<Group>& all,
                  const std::string& model) {
  const OnlineCpu& fastest = group.front();
  const std::string& kind = fastest.kind.name;
  Cluster cluster{.core = kind.empty() ? model : kind,
                  .label = kind.empty() ? "core" : kind};
  if (std::ranges::count(all, kind, [](const Group& other) {
        return other.front().kind.name;
      }) > 1) {
    absl::StrAppendFormat(&cluster.label, " at %.1f GHz",
                          fastest.max_mhz / 1e3);
  }
  if (fastest.max_mhz > 0) cluster.max_mhz = fastest.max_mhz;
  std::set<std::string> core_ids;
  for (const OnlineCpu& cpu : group) {
    cluster.cpus.insert(cpu.number);
    if (core_ids.insert(cpu.core_id).second) cluster.cores.insert(cpu.number);
  }
  return cluster;
}

std::optional<double> PeakGflops(const std::vector<OnlineCpu>& cpus) {
  double sum = 0;
  for (const OnlineCpu& cpu : cpus) {
    const double own = cpu.kind.flops_per_cycle * cpu.allowed_mhz / 1e3;
    if (own == 0) return std::nullopt;
    sum += own;
  }
  return sum;
}

}  // namespace

Processor ReadProcessor(const ReadText& read) {
  CpuInfo info = ParseCpuInfo(read("proc/cpuinfo"));
  // There the model's name is generic or absent.
  const bool arm = info.first.contains("CPU part");
  // On a thread of its own, so that the caller's affinity stays as it is.
  if (DescribesOneOfSeveral(info))
    std::thread([&] { DescribeEachCpu(read, info); }).join();
  const std::string model = ValidUtf8(info.first["model name"]);
  const std::vector<OnlineCpu> cpus =
      ReadOnlineCpus(read, std::move(info), arm);
  const std::vector<Group> groups = FastestFirst(cpus, arm);

  Processor processor{.peak_gflops = PeakGflops(cpus)};
  std::vector<std::string> counts;
  for (const Group& group : groups) {
    const Cluster& cluster =
        processor.clusters.emplace_back(ClusterOf(group, groups, model));
    const size_t count = cluster.cores.size();
    counts.push_back(absl::StrCat(
        count, " ",
        arm || count == 1
            ? cluster.label
            : absl::StrReplaceAll(cluster.label, {{"core", "cores"}})));
  }
  const std::string mix = absl::StrJoin(counts, " + ");
  if (groups.size() == 1) {
    processor.name = arm ? processor.clusters.front().core : model;
  } else {
    processor.name = arm ? mix : absl::StrCat(model, " (", mix, ")");
  }
  return processor;
}

}  // namespace boardbench::os

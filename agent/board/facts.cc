#include "agent/board/facts.h"

#include <sys/utsname.h>

#include "absl/algorithm/container.h"
#include "absl/strings/strip.h"
#include "agent/board/clocks.h"
#include "agent/board/family.h"
#include "agent/board/identity.h"
#include "common/os/clusters.h"
#include "common/os/resources.h"

namespace boardbench::board {
namespace {

void AddCpu(const BoardFiles& files, v1::DeviceFacts& facts) {
  const os::Processor processor = os::ReadProcessor(
      [&](const os::Path& file) { return files.Read(file).value_or(""); });
  facts.set_cpu(processor.name);
  for (const os::Cluster& cluster : processor.clusters) {
    v1::CpuCluster& listed = *facts.add_cpu_clusters();
    listed.set_core(cluster.core);
    listed.set_cpus(CpuListText(cluster.cpus));
    if (cluster.max_mhz) listed.set_max_mhz(*cluster.max_mhz);
  }
  if (processor.peak_gflops)
    facts.mutable_data_sheet()->set_cpu_gflops(*processor.peak_gflops);

  auto cpuinfo = files.Pairs("proc/cpuinfo", ':');
  const std::vector<std::string> present =
      Words(cpuinfo["flags"] + " " + cpuinfo["Features"]);
  for (const char* feature :
       {"sse2", "avx", "avx2", "fma", "avx512f", "avx512_vnni", "avx_vnni",
        "amx_tile", "asimd", "asimdhp", "asimddp", "atomics", "i8mm", "sve"}) {
    if (absl::c_linear_search(present, feature))
      facts.add_cpu_features(feature);
  }
}

std::string OsName(const BoardFiles& files) {
  const std::string quoted = files.Pairs("etc/os-release", '=')["PRETTY_NAME"];
  return std::string(absl::StripSuffix(absl::StripPrefix(quoted, "\""), "\""));
}

void AddMemoryAndLimits(const BoardFiles& files, v1::DeviceFacts& facts) {
  if (const auto memory =
          os::ReadKibibyteField(files.root() / "proc/meminfo", "MemTotal")) {
    facts.set_memory_bytes(*memory);
  }
  if (const auto limit = os::MemoryLimitBytes(files.root()))
    facts.set_memory_limit_bytes(*limit);
  if (const auto quota = os::CpuQuota(files.root()))
    facts.set_cpu_limit(*quota);
}

// A capture is of another machine.
std::string Architecture(const BoardFiles& files) {
  utsname system{};
  uname(&system);
  const std::string captured =
      files.root() == "/" ? "" : files.Text(kArchitectureFile);
  return captured.empty() ? system.machine : captured;
}

}  // namespace

v1::DeviceFacts ReadChangingFacts(const BoardFiles& files) {
  v1::DeviceFacts facts;
  if (const size_t online = ListCpus(files, "online").size(); online > 0) {
    facts.set_cpus_online(online);
  }
  facts.set_cpus_usable(os::UsableCpus(files.root()));
  AddPowerModeFacts(files, facts);
  AddClockFacts(files, facts);
  return facts;
}

v1::DeviceFacts ReadFacts(const BoardFiles& files) {
  v1::DeviceFacts facts = ReadChangingFacts(files);
  facts.set_architecture(Architecture(files));
  facts.set_hostname(files.Text("proc/sys/kernel/hostname"));
  facts.set_kernel(files.Text("proc/sys/kernel/osrelease"));
  facts.set_os(OsName(files));
  if (const size_t present = ListCpus(files, "present").size(); present > 0) {
    facts.set_cpus_present(present);
  }
  AddCpu(files, facts);
  AddMemoryAndLimits(files, facts);
  const Packages packages(files);
  for (const Family& family : Families()) {
    if (family.add_facts != nullptr) family.add_facts(files, packages, facts);
  }
  AddIdentity(files, facts);
  return facts;
}

v1::DataSheet ReadDataSheet(const BoardFiles& files) {
  v1::DeviceFacts facts;
  AddPowerModeFacts(files, facts);
  AddCpu(files, facts);
  AddIdentity(files, facts);
  return facts.data_sheet();
}

std::string ReadBootId(const BoardFiles& files) {
  return files.Text("proc/sys/kernel/random/boot_id");
}

}  // namespace boardbench::board

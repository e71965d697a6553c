#include "agent/board/facts.h"

#include <sys/utsname.h>

#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/strip.h"
#include "agent/board/accelerators.h"
#include "agent/board/clocks.h"
#include "agent/board/identity.h"
#include "agent/board/nvpmodel.h"
#include "common/os/resources.h"

namespace boardbench {
namespace {

void AddCpu(const BoardFiles& files, v1::DeviceFacts& facts) {
  // On ARM the model name is generic or absent.
  const std::map<std::string, std::string> arm_cores = {
      {"0x41 0xd03", "Cortex-A53"},   {"0x41 0xd07", "Cortex-A57"},
      {"0x41 0xd08", "Cortex-A72"},   {"0x41 0xd0b", "Cortex-A76"},
      {"0x41 0xd42", "Cortex-A78AE"}, {"0x4e 0x004", "NVIDIA Carmel"}};
  auto cpuinfo = files.Pairs("proc/cpuinfo", ':');
  const auto core =
      arm_cores.find(cpuinfo["CPU implementer"] + " " + cpuinfo["CPU part"]);
  facts.set_cpu(core == arm_cores.end() ? cpuinfo["model name"] : core->second);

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
  const std::string mendel = files.Text("etc/mendel_version");
  if (!mendel.empty()) return "Mendel " + mendel;
  const std::string quoted = files.Pairs("etc/os-release", '=')["PRETTY_NAME"];
  return std::string(absl::StripSuffix(absl::StripPrefix(quoted, "\""), "\""));
}

void AddMemoryAndLimits(const BoardFiles& files, v1::DeviceFacts& facts) {
  if (const auto memory =
          ReadKibibyteField(files.root() / "proc/meminfo", "MemTotal")) {
    facts.set_memory_bytes(*memory);
  }
  if (const auto limit = MemoryLimitBytes(files.root()))
    facts.set_memory_limit_bytes(*limit);
  if (const auto quota = CpuQuota(files.root())) facts.set_cpu_limit(*quota);
}

}  // namespace

v1::DeviceFacts ReadChangingFacts(const BoardFiles& files) {
  v1::DeviceFacts facts;
  if (const size_t online = ListCpus(files, "online").size(); online > 0) {
    facts.set_cpus_online(online);
  }
  facts.set_cpus_usable(UsableCpus(files.root()));
  AddPowerModeFacts(files, facts);
  AddClockFacts(files, facts);
  return facts;
}

v1::DeviceFacts ReadFacts(const BoardFiles& files) {
  v1::DeviceFacts facts = ReadChangingFacts(files);
  utsname system{};
  uname(&system);
  facts.set_architecture(system.machine);
  facts.set_hostname(files.Text("proc/sys/kernel/hostname"));
  facts.set_kernel(files.Text("proc/sys/kernel/osrelease"));
  facts.set_os(OsName(files));
  if (const size_t present = ListCpus(files, "present").size(); present > 0) {
    facts.set_cpus_present(present);
  }
  AddCpu(files, facts);
  AddMemoryAndLimits(files, facts);
  AddAcceleratorFacts(files, facts);
  AddIdentity(files, facts);
  return facts;
}

std::string ReadBootId(const BoardFiles& files) {
  return files.Text("proc/sys/kernel/random/boot_id");
}

}  // namespace boardbench

#include "agent/facts.h"

#include <sys/utsname.h>

#include <map>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/resources.h"
#include "common/text.h"

namespace boardbench {
namespace {

constexpr size_t kMaxFactBytes = 200;

// Device-tree strings end in a NUL.
std::string Clean(absl::string_view text) {
  text = text.substr(0, std::min(text.find('\0'), kMaxFactBytes));
  return ValidUtf8(StdView(absl::StripAsciiWhitespace(text)));
}

std::string ReadText(const Path& file) {
  return Clean(ReadFile(file).value_or(""));
}

// The first value of each key in lines of "key <separator> value".
std::map<std::string, std::string> ReadPairs(const Path& file, char separator) {
  std::map<std::string, std::string> pairs;
  const std::string text = ReadFile(file).value_or("");
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> pair =
        absl::StrSplit(line, absl::MaxSplits(separator, 1));
    pairs.try_emplace(Clean(pair.first), Clean(pair.second));
  }
  return pairs;
}

// On ARM the model name is generic or absent.
std::string CpuName(const Path& root) {
  auto cpuinfo = ReadPairs(root / "proc/cpuinfo", ':');
  const std::map<std::string, std::string> arm_cores = {
      {"0x41 0xd03", "Cortex-A53"},   {"0x41 0xd07", "Cortex-A57"},
      {"0x41 0xd08", "Cortex-A72"},   {"0x41 0xd0b", "Cortex-A76"},
      {"0x41 0xd42", "Cortex-A78AE"}, {"0x4e 0x004", "NVIDIA Carmel"}};
  const auto core =
      arm_cores.find(cpuinfo["CPU implementer"] + " " + cpuinfo["CPU part"]);
  return core == arm_cores.end() ? cpuinfo["model name"] : core->second;
}

// From a list such as "0-3,6".
std::optional<uint32_t> CountCpus(const std::string& list) {
  uint32_t count = 0;
  for (const absl::string_view range : absl::StrSplit(list, ',')) {
    const std::vector<absl::string_view> ends = absl::StrSplit(range, '-');
    uint32_t first = 0;
    uint32_t last = 0;
    if (!absl::SimpleAtoi(ends.front(), &first) ||
        !absl::SimpleAtoi(ends.back(), &last) || last < first) {
      return std::nullopt;
    }
    count += last - first + 1;
  }
  return count;
}

std::string OsName(const Path& root) {
  const std::string quoted =
      ReadPairs(root / "etc/os-release", '=')["PRETTY_NAME"];
  return std::string(absl::StripSuffix(absl::StripPrefix(quoted, "\""), "\""));
}

}  // namespace

v1::DeviceFacts ReadFacts(const Path& root) {
  utsname system{};
  uname(&system);
  v1::DeviceFacts facts;
  facts.set_architecture(Clean(system.machine));
  facts.set_board(ReadText(root / "proc/device-tree/model"));
  if (facts.board().empty()) {
    facts.set_board(ReadText(root / "sys/class/dmi/id/product_name"));
  }
  if (facts.board().empty()) facts.set_board(facts.architecture() + " host");
  facts.set_hostname(ReadText(root / "proc/sys/kernel/hostname"));
  facts.set_kernel(ReadText(root / "proc/sys/kernel/osrelease"));
  facts.set_os(OsName(root));
  facts.set_cpu(CpuName(root));
  if (const auto online =
          CountCpus(ReadText(root / "sys/devices/system/cpu/online"))) {
    facts.set_cpus_online(*online);
  }
  facts.set_cpus_usable(UsableCpus(root));
  if (const auto memory =
          ReadKibibyteField(root / "proc/meminfo", "MemTotal")) {
    facts.set_memory_bytes(*memory);
  }
  return facts;
}

std::string ReadBootId(const Path& root) {
  return ReadText(root / "proc/sys/kernel/random/boot_id");
}

}  // namespace boardbench

#include "workloads/cpu/caches.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdlib>
#include <fstream>

namespace boardbench {
namespace {

std::string ReadWord(const std::string& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

// In a mask such as "00000000,0000000f".
int CountProcessors(const std::string& mask) {
  int count = 0;
  for (const char digit : mask) {
    if (std::isxdigit(static_cast<unsigned char>(digit)) == 0) continue;
    count += std::popcount(std::stoul(std::string(1, digit), nullptr, 16));
  }
  return count;
}

}  // namespace

Caches ReadCaches(const std::string& root) {
  Caches caches;
  for (int index = 0;; ++index) {
    const std::string folder = root +
                               "/sys/devices/system/cpu/cpu0/cache/index" +
                               std::to_string(index) + "/";
    const std::string level = ReadWord(folder + "level");
    if (level.empty()) return caches;
    // Such as "48K".
    const size_t bytes =
        std::strtoul(ReadWord(folder + "size").c_str(), nullptr, 10) << 10;
    if (bytes == 0 || ReadWord(folder + "type") == "Instruction") continue;
    if (level == "1") {
      caches.level1_bytes = bytes;
      continue;
    }
    if (level == "2") {
      caches.level2_bytes = bytes;
      caches.level2_sharers =
          std::max(1, CountProcessors(ReadWord(folder + "shared_cpu_map")));
    }
    caches.last_level_bytes = bytes;
  }
}

}  // namespace boardbench

#include "workloads/backends/cpu/isa.h"

namespace boardbench::cpu {

std::string_view IsaName(Isa isa) {
  constexpr std::string_view kNames[] = {"sse2", "avx2", "avx512", "neon"};
  return kNames[static_cast<int>(isa)];
}

std::vector<Isa> SupportedIsas() {
#if defined(__x86_64__)
  std::vector<Isa> isas = {Isa::kSse2};
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return isas;
  }
  isas.push_back(Isa::kAvx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    isas.push_back(Isa::kAvx512);
  }
  return isas;
#else
  return {Isa::kNeon};
#endif
}

}  // namespace boardbench::cpu

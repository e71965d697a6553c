#include "workloads/probes/peak_flops/narrow.h"

#if defined(__x86_64__)

#include <cpuid.h>

namespace boardbench::peak_flops {
namespace {

// Registers 0 to 11 hold chains, which hides the latency of two pipelines. 12
// is for products, 13 and 14 hold the operands, and 15 has 1 in every 16 bits.
constexpr size_t kChainRegisters = 12;

// clang-format off
#define EACH_CHAIN(code) ".irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" code "\n.endr\n"

#define KERNEL(name, enter, turn, leave)                                     \
  void name(const void* starts, void* ends, size_t turns, Operands operands) { \
    asm volatile(                                                            \
        enter                                                                \
        "test %[turns], %[turns]\n jz 2f\n"                                  \
        ".p2align 6\n"                                                       \
        "1:\n" turn "dec %[turns]\n jnz 1b\n"                                \
        "2:\n" leave                                                         \
        : [turns] "+&r"(turns)                                               \
        : [starts] "r"(starts), [ends] "r"(ends),                            \
          [first] "r"(operands.first), [second] "r"(operands.second),        \
          [ones] "r"(0x00010001)                                             \
        : "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",    \
          "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",         \
          "xmm13", "xmm14", "xmm15");                                        \
  }

#define SSE_FILL(n, value) \
  "movd %[" #value "], %%xmm" #n "\n pshufd $0, %%xmm" #n ", %%xmm" #n "\n"

#define AVX_FILL(mm, n, value) \
  "vmovd %[" #value "], %%xmm" #n "\n vpbroadcastd %%xmm" #n ", %%" #mm #n "\n"
#define AVX_KERNEL(name, mm, bytes, turn)                                  \
  KERNEL(name,                                                             \
         AVX_FILL(mm, 13, first) AVX_FILL(mm, 14, second)                  \
         AVX_FILL(mm, 15, ones)                                            \
         EACH_CHAIN("vmovups " #bytes "*\\i(%[starts]), %%" #mm "\\i"),    \
         EACH_CHAIN(turn),                                                 \
         EACH_CHAIN("vmovups %%" #mm "\\i, " #bytes "*\\i(%[ends])")       \
         "vzeroupper")

KERNEL(Int8Sse2,
       SSE_FILL(13, first) SSE_FILL(14, second)
       EACH_CHAIN("movups 16*\\i(%[starts]), %%xmm\\i"),
       EACH_CHAIN("movdqa %%xmm13, %%xmm12\n"
                  "pmaddwd %%xmm14, %%xmm12\n"
                  "paddd %%xmm12, %%xmm\\i"),
       EACH_CHAIN("movups %%xmm\\i, 16*\\i(%[ends])"))

// An Atom looks too little ahead to overlap two multiplications that depend on
// each other. So chain N has its products in register 1N, and a turn adds those
// of the turn before.
#define EACH_OF_6(code) ".irp i,0,1,2,3,4,5\n" code "\n.endr\n"
KERNEL(Int8Ssse3,
       SSE_FILL(7, first) SSE_FILL(8, second) SSE_FILL(9, ones)
       EACH_OF_6("movups 16*\\i(%[starts]), %%xmm\\i\n"
                 "pxor %%xmm1\\i, %%xmm1\\i"),
       EACH_OF_6("paddd %%xmm1\\i, %%xmm\\i\n"
                 "movdqa %%xmm7, %%xmm1\\i\n"
                 "pmaddubsw %%xmm8, %%xmm1\\i")
       EACH_OF_6("pmaddwd %%xmm9, %%xmm1\\i"),
       EACH_OF_6("paddd %%xmm1\\i, %%xmm\\i\n"
                 "movups %%xmm\\i, 16*\\i(%[ends])"))

AVX_KERNEL(Int8Avx2, ymm, 32,
           "vpmaddubsw %%ymm14, %%ymm13, %%ymm12\n"
           "vpmaddwd %%ymm15, %%ymm12, %%ymm12\n"
           "vpaddd %%ymm12, %%ymm\\i, %%ymm\\i")
AVX_KERNEL(Int8AvxVnni, ymm, 32, "%{vex%} vpdpbusd %%ymm14, %%ymm13, %%ymm\\i")
AVX_KERNEL(Int8Avx512, zmm, 64,
           "vpmaddubsw %%zmm14, %%zmm13, %%zmm12\n"
           "vpmaddwd %%zmm15, %%zmm12, %%zmm12\n"
           "vpaddd %%zmm12, %%zmm\\i, %%zmm\\i")
AVX_KERNEL(Int8Avx512Vnni, zmm, 64, "vpdpbusd %%zmm14, %%zmm13, %%zmm\\i")
AVX_KERNEL(Fp16Avx512, zmm, 64, "vfmadd231ph %%zmm13, %%zmm\\i, %%zmm\\i")
// clang-format on

#undef EACH_CHAIN
#undef KERNEL
#undef SSE_FILL
#undef EACH_OF_6
#undef AVX_FILL
#undef AVX_KERNEL

// Clang 14's __builtin_cpu_supports knows too few of these.
struct Feature {
  enum Register { kEax, kEbx, kEcx, kEdx };

  unsigned leaf;
  unsigned subleaf;
  Register place;
  unsigned bit;
};
constexpr Feature kSsse3{1, 0, Feature::kEcx, 9};
constexpr Feature kXgetbv{1, 0, Feature::kEcx, 27};
constexpr Feature kAvx512Bw{7, 0, Feature::kEbx, 30};
constexpr Feature kAvx512Vnni{7, 0, Feature::kEcx, 11};
constexpr Feature kAvx512Fp16{7, 0, Feature::kEdx, 23};
constexpr Feature kAmxInt8{7, 0, Feature::kEdx, 25};
constexpr Feature kAvxVnni{7, 1, Feature::kEax, 4};
constexpr Feature kAmxFp16{7, 1, Feature::kEax, 21};

bool Has(const Feature& feature) {
  unsigned found[4] = {};
  __get_cpuid_count(feature.leaf, feature.subleaf, &found[0], &found[1],
                    &found[2], &found[3]);
  return (found[feature.place] >> feature.bit & 1) != 0;
}

bool KernelSavesTiles() {
  if (!Has(kXgetbv)) return false;
  constexpr uint32_t kTileData = 1 << 18;
  uint32_t saved = 0;
  asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return (saved & kTileData) != 0;
}

}  // namespace

std::optional<NarrowKernel> FindNarrowKernel(Dtype dtype, cpu::Isa isa) {
  constexpr size_t kXmm = 16 * kChainRegisters;
  constexpr size_t kYmm = 32 * kChainRegisters;
  constexpr size_t kZmm = 64 * kChainRegisters;
  constexpr std::string_view kPairs = "vpmaddubsw+vpmaddwd";
  const bool wide = isa == cpu::Isa::kAvx512 && Has(kAvx512Bw);
  if (dtype == Dtype::kFp16) {
    if (!wide || !Has(kAvx512Fp16)) return std::nullopt;
    return {{"vfmadd231ph", kZmm, 1, false, Fp16Avx512}};
  }
  if (wide) {
    if (Has(kAvx512Vnni)) return {{"vpdpbusd", kZmm, 4, false, Int8Avx512Vnni}};
    return {{kPairs, kZmm, 4, false, Int8Avx512}};
  }
  if (isa != cpu::Isa::kSse2) {
    if (Has(kAvxVnni)) return {{"vpdpbusd", kYmm, 4, false, Int8AvxVnni}};
    return {{kPairs, kYmm, 4, false, Int8Avx2}};
  }
  if (Has(kSsse3))
    return {{"pmaddubsw+pmaddwd", kXmm / 2, 4, false, Int8Ssse3}};
  return {{"pmaddwd", kXmm, 2, true, Int8Sse2}};
}

std::string_view FasterUnit(Dtype dtype) {
  const bool has_tiles = Has(dtype == Dtype::kFp16 ? kAmxFp16 : kAmxInt8);
  return has_tiles && KernelSavesTiles() ? "AMX" : "";
}

}  // namespace boardbench::peak_flops

#endif  // defined(__x86_64__)

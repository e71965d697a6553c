#include "workloads/probes/peak_flops/narrow.h"

#if defined(__aarch64__)

#include <sys/auxv.h>
#include <sys/prctl.h>

#include <csetjmp>
#include <csignal>

namespace boardbench::peak_flops {
namespace {

// For the assembler's sake: the C++ around the loops only divides by eight.
#if defined(__clang__)
#define EXTENSIONS "fullfp16,dotprod,i8mm"
#else
#define EXTENSIONS "arch=armv8.2-a+fp16+dotprod+i8mm"
#endif

// clang-format off
// v30 and v31 hold the operands. An in-order core cannot hide the loop's own
// instructions, so most turns are taken eight at a time.
#define KERNEL(name, each_chain, enter, turn, leave)                         \
  __attribute__((target(EXTENSIONS)))                                        \
  void name(const void* starts, void* ends, size_t turns, Operands operands) { \
    size_t eights = turns / 8;                                               \
    size_t rest = turns % 8;                                                 \
    asm volatile(                                                            \
        "dup v30.4s, %w[first]\n dup v31.4s, %w[second]\n"                   \
        each_chain("ldr q\\i, [%[starts], 16*\\i]") enter                    \
        "cbz %[eights], 2f\n"                                                \
        ".p2align 4\n"                                                       \
        "1:\n sub %[eights], %[eights], 1\n"                                 \
        turn turn turn turn turn turn turn turn                              \
        "cbnz %[eights], 1b\n"                                               \
        "2:\n cbz %[rest], 4f\n"                                             \
        "3:\n sub %[rest], %[rest], 1\n" turn "cbnz %[rest], 3b\n"           \
        "4:\n" leave each_chain("str q\\i, [%[ends], 16*\\i]")               \
        : [eights] "+&r"(eights), [rest] "+&r"(rest)                         \
        : [starts] "r"(starts), [ends] "r"(ends),                            \
          [first] "r"(operands.first), [second] "r"(operands.second)         \
        : "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8",    \
          "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17",      \
          "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26",     \
          "v27", "v30", "v31");                                              \
  }

#define EACH_OF_24(code)                                                  \
  ".irp i,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23\n" \
  code "\n.endr\n"
// Chain N has its products in v2N.
#define EACH_OF_8(code) ".irp i,0,1,2,3,4,5,6,7\n" code "\n.endr\n"

// A turn adds the products of the turn before, so that nothing waits.
KERNEL(Int8Neon, EACH_OF_8,
       EACH_OF_8("movi v2\\i\\().8h, 0"),
       EACH_OF_8("sadalp v\\i\\().4s, v2\\i\\().8h\n"
                 "smull v2\\i\\().8h, v30.8b, v31.8b")
       EACH_OF_8("smlal v2\\i\\().8h, v30.8b, v31.8b"),
       EACH_OF_8("sadalp v\\i\\().4s, v2\\i\\().8h"))
KERNEL(Int8Dot, EACH_OF_24, "",
       EACH_OF_24("sdot v\\i\\().4s, v30.16b, v31.16b"), "")
KERNEL(Int8Matrix, EACH_OF_24, "",
       EACH_OF_24("smmla v\\i\\().4s, v30.16b, v31.16b"), "")
KERNEL(Fp16Neon, EACH_OF_24, "",
       EACH_OF_24("fmla v\\i\\().8h, v\\i\\().8h, v30.8h"), "")
// clang-format on

#undef EXTENSIONS
#undef KERNEL
#undef EACH_OF_24
#undef EACH_OF_8

constexpr size_t kRegisterBytes = 16;
constexpr size_t kMostGroupBytes = 24 * kRegisterBytes;
constexpr NarrowKernel kPlain{"smull+smlal+sadalp", 8 * kRegisterBytes, 4,
                              false, Int8Neon};
constexpr NarrowKernel kDot{"sdot", kMostGroupBytes, 4, false, Int8Dot};
constexpr NarrowKernel kMatrix{"smmla", kMostGroupBytes, 8, false, Int8Matrix};
constexpr NarrowKernel kHalves{"fmla", kMostGroupBytes, 1, false, Fp16Neon};

sigjmp_buf after_illegal_instruction;

// Linux names sdot only from 4.15, and boards with a Cortex-A55 ship with 4.9,
// where XNNPACK uses it all the same. So the core itself is asked.
bool Executes(const NarrowKernel& kernel) {
  struct sigaction escape = {};
  struct sigaction before = {};
  escape.sa_handler = [](int) { siglongjmp(after_illegal_instruction, 1); };
  sigaction(SIGILL, &escape, &before);
  volatile bool executed = false;
  if (sigsetjmp(after_illegal_instruction, 1) == 0) {
    char chains[kMostGroupBytes] = {};
    kernel.advance(chains, chains, 1, {});
    executed = true;
  }
  sigaction(SIGILL, &before, nullptr);
  return executed;
}

}  // namespace

std::optional<NarrowKernel> FindNarrowKernel(Dtype dtype, cpu::Isa /*isa*/) {
  if (dtype == Dtype::kFp16)
    return Executes(kHalves) ? std::optional(kHalves) : std::nullopt;
  if ((getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0) return kMatrix;
  return Executes(kDot) ? kDot : kPlain;
}

std::string_view FasterUnit(Dtype /*dtype*/) {
  // HWCAP2_SME, which glibc 2.36 lacks.
  constexpr uint64_t kSme = 1 << 23;
  if ((getauxval(AT_HWCAP2) & kSme) != 0) return "SME";
  // Up to 256 bits, a core's SVE and NEON share the same pipelines in full.
  const bool wide = (getauxval(AT_HWCAP) & HWCAP_SVE) != 0 &&
                    (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) > 32;
  return wide ? "SVE of over 256 bits" : "";
}

}  // namespace boardbench::peak_flops

#endif  // defined(__aarch64__)

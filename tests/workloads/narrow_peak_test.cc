// peak_flops in int8 and fp16. The emulators show only that results are right.
#include <cmath>

#include "absl/strings/str_cat.h"
#include "tests/workloads/support.h"

namespace boardbench {
namespace {

using testing::HasSubstr;

std::unique_ptr<problem::Problem> ChainsIn(const std::string& dtype, double n,
                                           double steps) {
  return problem::MakeProblem(
      "peak_flops",
      {.numbers = {{"n", n}, {"steps", steps}}, .words = {{"dtype", dtype}}});
}

// Every remainder of a dot product and of an unrolled loop, and the most.
constexpr int kAwkwardSteps[] = {1, 2, 3, 7, 8, 103, 16384};

TEST(NarrowPeak, Int8PassesOnEveryInstructionSetAndThreadCount) {
  for (const double n : {1, 95, 1003}) {
    for (const int steps : kAwkwardSteps) {
      const auto chains = ChainsIn("int8", n, steps);
      for (const cpu::Isa isa : cpu::SupportedIsas()) {
        for (const int threads : {1, 3}) {
          const auto ends = Solve("peak_flops", *chains, {isa, threads});
          EXPECT_EQ(chains->Check(ends, {}).reason, "")
              << n << " x " << steps << " on " << cpu::IsaName(isa);
          EXPECT_EQ(ends.back(), chains->Inputs()[0].back() - 999.0 * steps);
        }
      }
    }
  }
}

TEST(NarrowPeak, Int8CatchesOneMissingStepAndAnOutputNotWrittenAgain) {
  const auto chains = ChainsIn("int8", 1003, 16384);
  EXPECT_EQ(
      chains->Check(Solve("peak_flops", *ChainsIn("int8", 1003, 16383)), {})
          .kind,
      problem::CheckResult::kWrong);

  cpu::Cpu cpu(cpu::SupportedIsas().back(), {}, 1);
  const auto task = cpu::MakeCpuTask("peak_flops", *chains, cpu);
  task->Repeat(1);
  ASSERT_TRUE(chains->Check(task->output(), {}).verified());
  task->SpoilOutput();
  EXPECT_EQ(chains->Check(task->output(), {}).kind,
            problem::CheckResult::kWrong);
}

TEST(NarrowPeak, Fp16PassesOnlyChainsRoundedToHalvesAtEveryStep) {
  const auto ends = [](const problem::Problem& chains, int steps, int digits) {
    std::vector<float> values;
    const std::span<const float> starts = chains.Inputs()[0];
    for (double x : starts) {
      for (int step = 0; step < steps; ++step) {
        int exponent = 0;
        const double fraction = std::frexp(x + x * 3 / 4096, &exponent);
        x = std::ldexp(std::nearbyint(std::ldexp(fraction, digits)),
                       exponent - digits);
      }
      values.push_back(x);
    }
    return values;
  };
  for (const int steps : kAwkwardSteps) {
    const auto chains = ChainsIn("fp16", 20, steps);
    EXPECT_EQ(chains->Check(ends(*chains, steps, 11), {}).reason, "");
    EXPECT_FALSE(chains->Check(ends(*chains, steps - 1, 11), {}).verified());
    EXPECT_FALSE(chains->Check(ends(*chains, steps, 24), {}).verified());
  }
}

TEST(NarrowPeak, OlderX86UsesTheBestItHasAndLacksFp16) {
  if (cpu::SupportedIsas().front() != cpu::Isa::kSse2 || kSanitized ||
      !Installed("qemu-x86_64-static")) {
    GTEST_SKIP() << "needs an x86-64 build without sanitizers, and "
                    "qemu-user-static";
  }
  v1::RoundRequest request =
      RequestFor({"peak_flops", {{"n", 1003}, {"steps", 103}}});
  for (const auto& [model, instruction] :
       {std::pair("qemu64", "pmaddwd"),
        {"Nehalem", "pmaddubsw+pmaddwd"},
        {"Haswell", "vpmaddubsw+vpmaddwd"}}) {
    const std::string emulator =
        absl::StrCat("2>/dev/null qemu-x86_64-static -cpu ", model);
    SetText(request, "dtype", "int8");
    const v1::RoundReport int8 = AskRunner(request, emulator);
    ASSERT_EQ(int8.outcome(), v1::RoundReport::VERIFIED) << int8.reason();
    EXPECT_EQ(int8.details().at("instruction"), instruction);
    SetText(request, "dtype", "fp16");
    const v1::RoundReport fp16 = AskRunner(request, emulator);
    EXPECT_EQ(fp16.outcome(), v1::RoundReport::UNSUPPORTED);
    EXPECT_THAT(fp16.reason(), HasSubstr("it needs AVX512-FP16"));
  }
}

class NarrowPeakOnArm : public testing::Test {
 protected:
  void SetUp() override {
    if (!os::Exists(BOARDBENCH_ARM_PROBE) ||
        !Installed("qemu-aarch64-static")) {
      GTEST_SKIP() << "needs a build without sanitizers, "
                      "g++-aarch64-linux-gnu and qemu-user-static";
    }
  }

  // The instruction and the verdict, or else the refusal.
  static std::string On(const std::string& model, const std::string& words,
                        int steps = 103) {
    const std::string output =
        Converse(absl::StrCat("qemu-aarch64-static -cpu ", model,
                              " '" BOARDBENCH_ARM_PROBE "' peak_flops 2 n 211 ",
                              words, " steps ", steps))
            .output;
    return output.substr(0, output.find('\n'));
  }
};

TEST_F(NarrowPeakOnArm, EachCoreUsesTheBestItHas) {
  for (const int steps : {1, 8, 103, 16384}) {
    EXPECT_EQ(On("cortex-a53", "dtype int8", steps),
              "smull+smlal+sadalp verified");
    EXPECT_EQ(On("cortex-a76", "dtype int8", steps), "sdot verified");
    EXPECT_EQ(
        On("max,sme=off,sve-default-vector-length=32", "dtype int8", steps),
        "smmla verified");
    EXPECT_EQ(On("cortex-a76", "dtype fp16", steps), "fmla verified");
  }
  EXPECT_THAT(On("cortex-a57", "dtype fp16"), HasSubstr("it needs asimdhp"));
}

TEST_F(NarrowPeakOnArm, ClaimsNoPeakBesideAFasterUnitUnlessAskedForNeon) {
  EXPECT_THAT(On("max", "dtype int8"), HasSubstr("has SME, which runtimes"));
  EXPECT_EQ(On("max", "dtype int8 isa neon"), "smmla verified");
  // Like a Carmel, it has fp16 and no sdot.
  EXPECT_THAT(On("a64fx", "dtype fp16"), HasSubstr("has SVE of over 256 bits"));
  EXPECT_EQ(On("a64fx", "dtype fp16 isa neon"), "fmla verified");
  EXPECT_EQ(On("a64fx", "dtype int8 isa neon"), "smull+smlal+sadalp verified");
}

}  // namespace
}  // namespace boardbench

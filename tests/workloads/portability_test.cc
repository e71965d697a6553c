// One build runs on old and new processors, and ARM agrees with x86-64. The
// emulators show only that results are right.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/workloads/support.h"

namespace boardbench {
namespace {

using testing::HasSubstr;

TEST(KernelBuilds, ShareNoSymbolAndRunNothingAtStartUp) {
  if (kSanitized) GTEST_SKIP() << "the sanitizers add initializers";
  for (const cpu::Isa isa : cpu::SupportedIsas()) {
    const std::string object =
        absl::StrCat("'" BOARDBENCH_KERNEL_DIR "/kernels_",
                     std::string(cpu::IsaName(isa)), ".o'");
    const std::vector<std::string> symbols =
        absl::StrSplit(Converse("nm -gC --defined-only " + object).output, '\n',
                       absl::SkipEmpty());
    EXPECT_THAT(symbols, testing::SizeIs(SmallCases().size()));
    EXPECT_THAT(symbols, testing::Each(testing::EndsWith(absl::StrCat(
                             "::Kernel::ForIsa<(boardbench::cpu::Isa)",
                             static_cast<int>(isa), ">()"))));
    const std::string sections = Converse("readelf -SW " + object).output;
    EXPECT_THAT(sections, HasSubstr(".text"));
    EXPECT_THAT(sections, testing::Not(HasSubstr(".init_array")));
    EXPECT_THAT(sections, testing::Not(HasSubstr(" GROUP ")));
  }
}

class OlderX86 : public testing::Test {
 protected:
  void SetUp() override {
    if (cpu::SupportedIsas().front() != cpu::Isa::kSse2 || kSanitized ||
        !Installed("qemu-x86_64-static")) {
      GTEST_SKIP() << "needs an x86-64 build without sanitizers, and "
                      "qemu-user-static";
    }
  }

  static v1::RoundReport On(const std::string& model,
                            const v1::RoundRequest& request) {
    // It warns of every system feature that it leaves out.
    return AskRunner(request, "2>/dev/null qemu-x86_64-static -cpu " + model);
  }
};

TEST_F(OlderX86, RunsEveryWorkloadWithTheBestItHas) {
  for (const auto& [model, isa] :
       {std::pair("qemu64", "sse2"), {"Haswell", "avx2"}}) {
    for (const Case& one : SmallCases()) {
      const v1::RoundReport report = On(model, RequestFor(one));
      ASSERT_EQ(report.outcome(), v1::RoundReport::VERIFIED)
          << one.workload << " on " << model << ": " << report.reason();
      EXPECT_EQ(report.details().at("isa"), isa);
      EXPECT_EQ(report.input_digest(), DigestOf(*ProblemFor(one)));
    }
  }
}

TEST_F(OlderX86, CallsAWiderInstructionSetUnsupported) {
  v1::RoundRequest request = RequestFor({"matmul", {{"n", 8}}});
  SetText(request, "isa", "avx2");
  const v1::RoundReport report = On("Nehalem", request);
  EXPECT_EQ(report.outcome(), v1::RoundReport::UNSUPPORTED);
  EXPECT_THAT(report.reason(),
              HasSubstr("\"avx2\", but this CPU has only sse2;"));
}

TEST(CortexA53, HasTheSameInputsAndPassesEveryCheck) {
  if (!os::Exists(BOARDBENCH_ARM_PROBE) || !Installed("qemu-aarch64-static")) {
    GTEST_SKIP() << "needs a build without sanitizers, g++-aarch64-linux-gnu "
                    "and qemu-user-static";
  }
  std::vector<Case> cases = SmallCases();
  cases.push_back({"linreg"});
  cases.push_back({"mlp_kfold", {{"epochs", 1}}});
  cases.push_back({"matmul", {{"n", 33}}});
  // Two passes over several blocks, with every kind of remainder.
  cases.push_back({"matmul", {{"n", 347}}});
  for (const Case& one : cases) {
    std::string command = absl::StrCat(
        "qemu-aarch64-static -cpu cortex-a53 '" BOARDBENCH_ARM_PROBE "' ",
        one.workload, " 2");
    for (const auto& [name, number] : WithDefaults(one)) {
      absl::StrAppend(&command, " ", name, " ", number);
    }
    const std::string output = Converse(command).output;
    const size_t line_end = output.find('\n');
    EXPECT_EQ(output.substr(0, line_end), "neon verified") << Describe(one);
    EXPECT_EQ(pki::Sha256Of(output.substr(line_end + 1)),
              DigestOf(*ProblemFor(one)))
        << Describe(one);
  }
}

}  // namespace
}  // namespace boardbench

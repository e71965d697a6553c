// The inputs are fixed, and the checks pass right outputs and no others.
#include <cmath>
#include <cstdlib>
#include <limits>

#include "tests/workloads/support.h"
#include "workloads/catalog/catalog.h"
#include "workloads/inference/runtime.h"
#include "workloads/native/linreg/problem.h"
#include "workloads/native/mlp_kfold/problem.h"
#include "workloads/problem/random.h"

namespace boardbench {
namespace {

using testing::HasSubstr;

// If one of these must change, raise the workload's version with it.
TEST(Inputs, DefaultsNeverChange) {
  const std::map<std::string, std::string> digests = {
      {"bandwidth",
       "026cee7c58789caec5bbcb02a5656d9fe3753950c86b237a8cccfa7f7f3ea33d"},
      {"linreg",
       "65a946b8e285e5ac9799e46c18b4bc998ce029266b52775069debe0da60ba214"},
      {"matmul",
       "8ffdb7b74a41fe42c081eab792a883405859d848726dc4c4cc476ba3a49e5081"},
      {"mlp_kfold",
       "c2c4ad27cb7092cc69862d1cb67d9b810d49f99c73f3817cc519c14eeef5e4a8"},
      {"peak_flops",
       "ccf66270dbf64772587fcc3198584b18ab497d89c2a9b09912ab676115bbf228"},
      {"vector_add",
       "500551567b9d738fa2f449e04ee59f305cd10b8364afb3a6027b942f7f202f7a"}};
  for (const auto& [workload, digest] : digests) {
    EXPECT_EQ(DigestOf(*ProblemFor({workload})), digest) << workload;
  }
}

TEST(Inputs, LinregMakesThePublishedTable) {
  const auto csv = os::ReadFile(SharedData("linreg/line-100.csv"));
  if (!csv.ok()) GTEST_SKIP() << ErrorOf(csv);
  std::istringstream lines(csv->substr(csv->find('\n')));
  catalog::Dataset table{.features = 1};
  char comma = 0;
  for (double x = 0, y = 0; lines >> x >> comma >> y;) {
    table.x.push_back(x);
    table.y.push_back(y);
  }
  ASSERT_EQ(table.rows(), 100);
  EXPECT_EQ(DigestOf(*ProblemFor({"linreg"}, table)),
            DigestOf(*ProblemFor({"linreg"})));
}

TEST(Inputs, PortableLogAgreesWithTheLibrary) {
  problem::Random random(1);
  for (int i = 0; i < 10000; ++i) {
    const double x = std::ldexp(random.Uniform(), -(i % 60));
    EXPECT_DOUBLE_EQ(problem::PortableLog(x), std::log(x)) << x;
  }
  EXPECT_EQ(problem::PortableLog(1), 0);
}

// A right output, to be damaged in various ways.
class Solved {
 public:
  explicit Solved(const Case& one)
      : problem_(ProblemFor(one)),
        reference_(problem_->Reference()),
        output_(Solve(one.workload, *problem_)) {
    EXPECT_EQ(Check(output_).reason, "") << Describe(one);
  }

  const problem::Problem& problem() const { return *problem_; }
  const std::vector<float>& output() const { return output_; }

  problem::CheckResult Check(const std::vector<float>& output) const {
    return problem_->Check(output, reference_);
  }
  problem::CheckResult::Kind WithError(size_t index, float error) const {
    std::vector<float> damaged = output_;
    damaged.at(index) += error;
    return Check(damaged).kind;
  }

 private:
  std::unique_ptr<problem::Problem> problem_;
  std::vector<double> reference_;
  std::vector<float> output_;
};

TEST(Checks, EveryWorkloadHasASmallCase) {
  EXPECT_EQ(SmallCases().size(),
            std::count_if(catalog::AllWorkloads().begin(),
                          catalog::AllWorkloads().end(),
                          [](const catalog::WorkloadSpec& spec) {
                            return catalog::CheckBackend(spec, "cpu").ok();
                          }));
}

TEST(Checks, CatchAnOutputThatWasNeverWritten) {
  for (const Case& one : SmallCases()) {
    const Solved solved(one);
    const problem::CheckResult verdict =
        solved.Check(std::vector<float>(solved.output().size()));
    EXPECT_EQ(verdict.kind, problem::CheckResult::kWrong) << one.workload;
    EXPECT_THAT(verdict.reason, HasSubstr("but should be"));
    EXPECT_THAT(verdict.metrics, testing::IsEmpty());
  }
}

TEST(Checks, CallANaNOrAnInfinityWrongWhereNothingCouldOverflow) {
  for (const Case& one : SmallCases()) {
    const Solved solved(one);
    for (const size_t index : {size_t{0}, solved.output().size() - 1}) {
      EXPECT_EQ(solved.WithError(index, NAN), problem::CheckResult::kWrong)
          << one.workload;
      EXPECT_EQ(solved.WithError(index, INFINITY), problem::CheckResult::kWrong)
          << one.workload;
    }
  }
}

TEST(Checks, CatchOneSlightlyWrongElement) {
  const std::pair<Case, float> cases[] = {{{"vector_add", {{"n", 1003}}}, 2e-7},
                                          {{"bandwidth", {{"n", 1003}}}, 2e-6},
                                          {{"peak_flops", {{"n", 1003}}}, 5e-4},
                                          {{"matmul", {{"n", 1}}}, 1e-6},
                                          // Its elements are about 5.
                                          {{"matmul", {{"n", 257}}}, 2e-3}};
  for (const auto& [one, error] : cases) {
    const Solved solved(one);
    const size_t size = solved.output().size();
    for (const size_t index : {size_t{0}, size / 3, size / 2, size - 1}) {
      EXPECT_EQ(solved.WithError(index, error), problem::CheckResult::kWrong)
          << Describe(one) << " at " << index;
    }
  }
}

TEST(Checks, MatmulCatchesErrorsThatCancel) {
  const Solved solved({"matmul", {{"n", 71}}});
  std::vector<float> swapped = solved.output();
  std::swap(swapped[100], swapped[101]);
  EXPECT_EQ(solved.Check(swapped).kind, problem::CheckResult::kWrong);
}

TEST(Checks, CatchWorkThatStoppedEarly) {
  const std::pair<Case, Numbers> cases[] = {
      {{"peak_flops", {{"n", 100}}}, {{"n", 100}, {"steps", 1023}}},
      {{"linreg", {}}, {{"steps", 9900}}}};
  for (const auto& [one, shorter] : cases) {
    EXPECT_EQ(Solved(one).Check(Solved({one.workload, shorter}).output()).kind,
              problem::CheckResult::kWrong)
        << one.workload;
  }
}

TEST(Checks, LinregCatchesOneWrongWeightOrGradient) {
  const Solved solved({"linreg"});
  for (const size_t j : {0, 1}) {
    EXPECT_EQ(solved.WithError(2 * linreg::kWeights + j, 1e-5),
              problem::CheckResult::kWrong);
    EXPECT_EQ(solved.WithError(2 * linreg::kLastGradient + j, 0.05),
              problem::CheckResult::kWrong);
  }
  EXPECT_EQ(solved.WithError(0, NAN), problem::CheckResult::kWrong);
}

TEST(Checks, MlpCatchesOneWrongValueInAnyPartOfItsOutput) {
  const Solved solved(
      {"mlp_kfold", {{"rows", 24}, {"folds", 2}, {"epochs", 5}}});
  const auto& mlp =
      dynamic_cast<const mlp_kfold::CrossValidation&>(solved.problem());
  for (const mlp_kfold::Layer& layer : mlp.layers) {
    for (const auto& [block, error] : {std::pair(mlp_kfold::kWeights, 1e-6),
                                       {mlp_kfold::kFirstGradient, 1e-3},
                                       {mlp_kfold::kLastGradient, 1e-3}}) {
      EXPECT_EQ(solved.WithError(mlp.block_offset(1, block) + layer.offset + 5,
                                 error),
                problem::CheckResult::kWrong)
          << "block " << block << " at " << layer.offset;
    }
  }
  EXPECT_EQ(solved.WithError(mlp.predictions_offset() + 17, 1e-4),
            problem::CheckResult::kWrong);
  EXPECT_EQ(solved.WithError(mlp.errors_offset() + 1, 1e-4),
            problem::CheckResult::kWrong);
}

std::vector<Case> AwkwardCases() {
  std::vector<Case> cases = SmallCases();
  for (const double n : {1, 2, 3, 15, 16, 17, 63, 64, 65, 129, 200}) {
    for (const char* workload :
         {"bandwidth", "matmul", "peak_flops", "vector_add"}) {
      cases.push_back({workload, {{"n", n}}});
    }
  }
  cases.push_back({"peak_flops", {{"n", 400}, {"steps", 16384}}});
  cases.push_back({"peak_flops", {{"n", 400}, {"steps", 1}}});
  cases.push_back({"linreg", {{"rows", 1}, {"steps", 1}}});
  cases.push_back({"linreg", {{"rows", 5}, {"features", 37}, {"steps", 300}}});
  cases.push_back({"linreg", {{"steps", 2000}, {"learning_rate", 0.3}}});
  cases.push_back(
      {"mlp_kfold",
       {{"rows", 4}, {"features", 1}, {"width", 1}, {"epochs", 1}}});
  cases.push_back({"mlp_kfold",
                   {{"rows", 9},
                    {"width", 67},
                    {"folds", 2},
                    {"batch", 1000},
                    {"epochs", 2}}});
  cases.push_back(
      {"mlp_kfold",
       {{"rows", 7}, {"width", 5}, {"folds", 7}, {"batch", 1}, {"epochs", 2}}});
  return cases;
}

TEST(Checks, PassEverySizeOnEveryInstructionSetAndThreadCount) {
  // So small that these sizes take several blocks and streaming stores.
  const cpu::Caches tiny = {
      .level1_bytes = 4096, .level2_bytes = 32768, .last_level_bytes = 256};
  for (const Case& one : AwkwardCases()) {
    const auto problem = ProblemFor(one);
    const std::vector<double> reference = problem->Reference();
    for (const cpu::Isa isa : cpu::SupportedIsas()) {
      for (const CpuChoice& choice :
           {CpuChoice{isa, 1, {}}, {isa, 2, tiny}, {isa, 5, {}}}) {
        const auto output = Solve(one.workload, *problem, choice);
        EXPECT_EQ(problem->Check(output, reference).reason, "")
            << Describe(one) << " on " << cpu::IsaName(isa) << " x "
            << choice.threads;
      }
    }
  }
}

// In a process of its own, as a runtime cannot be taken out again.
TEST(RuntimesDeathTest, TwoMayShareAParameter) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto share = [] {
    inference::RuntimeSpec twin = inference::RuntimeNamed("onnxruntime");
    twin.name = "twin";
    inference::RegisterRuntime(twin);
    const catalog::ParamSpec& provider =
        *catalog::WorkloadWith(catalog::WorkloadRole::kModel)
             .FindParam("provider");
    std::_Exit(provider.AppliesTo("twin") &&
                       provider.AppliesTo("onnxruntime") &&
                       !provider.AppliesTo("tensorrt")
                   ? 0
                   : 1);
  };
  EXPECT_EXIT(share(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace boardbench

// From a suite's text to its cases.

#include "coordinator/suite/suite.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "coordinator/config/quantities.h"
#include "coordinator/plan/plan.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kMatmul[] =
    "[[case]]\nworkload = \"matmul\"\nbackend = \"cpu\"\n";
constexpr char kLinreg[] =
    "[[case]]\nworkload = \"linreg\"\nbackend = \"cpu\"\n";

class SuiteTest : public ::testing::Test {
 protected:
  template <typename... Parts>
  absl::StatusOr<plan::Plan> TryPlan(const Parts&... parts) {
    ASSIGN_OR_RETURN(
        const suite::Suite suite,
        suite::ParseSuite(absl::StrCat(parts...), "s.toml", dir_.path()));
    return plan::MakePlan(suite);
  }

  template <typename... Parts>
  v1::Job JobFrom(const Parts&... parts) {
    return TryPlan(parts...).value().job;
  }

  static std::vector<std::string> Labels(const v1::Job& job) {
    std::vector<std::string> labels;
    for (const v1::Case& job_case : job.cases())
      labels.push_back(job_case.label());
    return labels;
  }

  TempDir dir_;
};

TEST_F(SuiteTest, ListsSweepInTheOrderWrittenAndVariantsAreGrouped) {
  const v1::Job job =
      JobFrom(kMatmul, "n = [8, 16]\nthreads = [1, \"all\"]\n", kLinreg);
  EXPECT_THAT(Labels(job),
              ElementsAre("matmul n=8 threads=1", "matmul n=8 threads=all",
                          "matmul n=16 threads=1", "matmul n=16 threads=all",
                          "linreg"));
  EXPECT_EQ(job.cases(0).group(), job.cases(1).group());
  EXPECT_NE(job.cases(1).group(), job.cases(2).group());
  EXPECT_EQ(job.cases(4).group(), "");
  EXPECT_EQ(job.cases(0).work().flops(), 2 * 8 * 8 * 8);
}

TEST_F(SuiteTest, ALabelNamesWhatDiffersAndNothingElse) {
  EXPECT_THAT(
      Labels(JobFrom(kMatmul, "name = \"mine\"\nn = 64\nthreads = [1, 2]\n")),
      ::testing::ElementsAre("mine threads=1", "mine threads=2"));
  EXPECT_THAT(Labels(JobFrom(kMatmul, "n = 64\n", kMatmul,
                             "n = 64\nclocks = \"max\"\n")),
              ::testing::ElementsAre("matmul", "matmul clocks=max"));
}

TEST_F(SuiteTest, AGeometricSweepIncludesItsEnd) {
  EXPECT_THAT(Labels(JobFrom(kMatmul, "n = { from = 16, to = 64, times = 2 }")),
              ElementsAre("matmul n=16", "matmul n=32", "matmul n=64"));
  EXPECT_EQ(
      JobFrom(kLinreg, "learning_rate = { from = 0.1, to = 0.3, times = 3 }")
          .cases(1)
          .id(),
      JobFrom(kLinreg, "learning_rate = 0.3").cases(0).id());
}

TEST_F(SuiteTest, ACaseOverridesTheSuitesSettings) {
  const v1::Job job =
      JobFrom("budget = \"2 min\"\nprecision = \"0.5%\"\n", kMatmul, kLinreg,
              "budget = \"250ms\"\nmax_rounds = 3\n");
  EXPECT_EQ(job.cases(0).settings().budget_s(), 120);
  EXPECT_EQ(job.cases(0).settings().min_rounds(), 6U);
  EXPECT_EQ(job.cases(1).settings().budget_s(), 0.25);
  EXPECT_EQ(job.cases(1).settings().precision(), 0.005);
  EXPECT_EQ(job.cases(1).settings().min_rounds(), 3U);
}

// Stored runs are matched by case id. This one is the start of the SHA-256 of
// "6:matmul6:matmul3:cpu1:n3:100".
TEST_F(SuiteTest, ACaseIdIgnoresSpellingDefaultsAndSettings) {
  const std::string id = "a148ba6b48fc943c";
  EXPECT_EQ(JobFrom(kMatmul, "n = 100").cases(0).id(), id);
  EXPECT_EQ(JobFrom(kMatmul, "threads = 1\nbudget = \"9s\"\nn = [4, 1e2]")
                .cases(1)
                .id(),
            id);
  EXPECT_NE(JobFrom(kMatmul, "n = 100\nname = \"mine\"").cases(0).id(), id);
}

// The start of the SHA-256 of "10:peak_flops10:peak_flops3:cpu".
TEST_F(SuiteTest, ThePeakInFp32HasTheIdThatItHadBeforeItsDtype) {
  const v1::Job job =
      JobFrom("[[case]]\nworkload = 'peak_flops'\nbackend = 'cpu'\n",
              "dtype = ['fp32', 'int8']");
  EXPECT_EQ(job.cases(0).id(), "0c55d0ddfdf9e1c4");
  EXPECT_NE(job.cases(1).id(), job.cases(0).id());
}

TEST_F(SuiteTest, OverlappingSweepsAreMeasuredOnce) {
  EXPECT_EQ(
      JobFrom(kMatmul, "n = [4, 8]\n", kMatmul, "n = [8, 16]\n").cases_size(),
      3);
}

TEST_F(SuiteTest, ABomAndCrlfAreNoMistake) {
  const std::string windows =
      absl::StrReplaceAll(absl::StrCat(kMatmul, "n = 8\n"), {{"\n", "\r\n"}});
  EXPECT_THAT(Labels(JobFrom("\xef\xbb\xbf", windows)),
              ElementsAre("matmul n=8"));
}

TEST_F(SuiteTest, NoBreakSpacesFromAWebPageAreNoMistake) {
  EXPECT_THAT(Labels(JobFrom(kMatmul, "\u00a0n\u00a0=\u00a08")),
              ElementsAre("matmul n=8"));
}

TEST_F(SuiteTest, EachMistakeGivesItsLineAndRemedy) {
  const std::string matmul = kMatmul;
  const std::tuple<std::string, int, std::string> mistakes[] = {
      {"[[case]]\nworkload = \"matmull\"", 2, "did you mean \"matmul\"?"},
      {"[[case]]\nworklod = \"matmul\"", 2, "did you mean \"workload\"?"},
      {"\n[[case]]\nn = 4", 2, "has no workload"},
      {"[[case]]\nworkload = \"matmul\"\nbackend = \"cpuu\"", 3,
       "did you mean \"cpu\"?"},
      {matmul + "thraeds = 2", 4, "did you mean \"threads\"?"},
      {matmul + "threads = \"al\"", 4, "did you mean \"all\"?"},
      {matmul + "n = -1", 4,
       "n = -1 is not valid: n must be a whole number from 1 to"},
      {matmul + "n = [\n4,\n2.5]", 6, "n = 2.5 is not valid"},
      {matmul + "n = nan", 4, "is not valid"},
      {matmul + "n = 9223372036854775807", 4, "is not valid"},
      {matmul + "n = [[4]]", 4, "flat list"},
      {matmul + "n = []", 4, "empty list"},
      {matmul + "n = { from = 4, to = 2 }", 4, "from <= to"},
      {matmul + "n = { from = 1, to = 9999, times = 1.000001 }", 4, "limit"},
      {matmul + "min_rounds = 9\nmax_rounds = 7", 5, "less than min_rounds"},
      {matmul + matmul + "budget = \"1s\"", 4, "a `name` of its own"},
      {"budgte = \"1s\"\n" + matmul, 1, "did you mean \"budget\"?"},
      {"budget = 5\n" + matmul, 1, "with a unit"},
      {"budget = 5s\n" + matmul, 1, "need quotes"},
      {"budget = “5s”\n" + matmul, 1, "straight quotes"},
      {"precision = 0.02\n" + matmul, 1, "percentage"},
      {"n = 4\n" + matmul, 1, "below a [[case]]"},
      {"[case]\nworkload = \"matmul\"", 1, "double brackets"},
      {"", 1, "no cases"},
      {absl::StrCat(kLinreg, "data = \"absent.csv\""), 4,
       "relative to the suite"},
      {absl::StrCat(kLinreg, "target = \"y\""), 1, "add data ="}};
  for (const auto& [text, line, remedy] : mistakes) {
    const absl::StatusOr<plan::Plan> plan = TryPlan(text);
    EXPECT_TRUE(absl::IsInvalidArgument(plan.status())) << text;
    EXPECT_THAT(ErrorOf(plan),
                AllOf(StartsWith(absl::StrCat("s.toml:", line, ": ")),
                      HasSubstr(remedy)));
  }
}

// Expanding this one would never end.
TEST_F(SuiteTest, AHugeSweepIsRefusedWithoutBeingExpanded) {
  std::string thousand = "[1";
  for (int i = 2; i <= 1000; ++i) absl::StrAppend(&thousand, ",", i);
  std::string text = kLinreg;
  for (const char* param :
       {"rows", "steps", "features", "threads", "learning_rate"}) {
    absl::StrAppend(&text, param, " = ", thousand, "]\n");
  }
  EXPECT_THAT(ErrorOf(TryPlan(text)),
              HasSubstr("1000000000000000 cases, and the limit is 10,000"));
}

TEST_F(SuiteTest, DataSetsTheShapeAndItsContentsDoNotChangeTheId) {
  dir_.Write("t.csv", "a,b,y\n1,2,3\n4,5,6\n7,8,8\n");
  const v1::Case before = JobFrom(kLinreg, "data = \"t.csv\"").cases(0);
  EXPECT_EQ(catalog::Params(before.params()).Integer("rows"), 3);
  EXPECT_EQ(catalog::Params(before.params()).Integer("features"), 2);
  EXPECT_EQ(JobFrom(kLinreg, "data = \"t.csv\"\nrows = 2")
                .cases(0)
                .files()
                .at("data")
                .size_bytes(),
            24 + 2 * 3 * sizeof(double));
  EXPECT_THAT(ErrorOf(TryPlan(kLinreg, "data = \"t.csv\"\nrows = 100")),
              HasSubstr("has only 3"));

  dir_.Write("t.csv", "a,y\n1,2\n3,4\n");
  const v1::Case after = JobFrom(kLinreg, "data = \"t.csv\"").cases(0);
  EXPECT_EQ(after.id(), before.id());
  EXPECT_NE(after.files().at("data").sha256(),
            before.files().at("data").sha256());
}

TEST(QuantitiesTest, DurationsNeedAUnit) {
  EXPECT_EQ(config::ParseDuration("1h30m"), Seconds(5400));
  EXPECT_EQ(config::ParseDuration("1.5 Seconds"), Seconds(1.5));
  for (const char* bad : {"5", "", "-1s", "inf", "1,5s", "5 apples"}) {
    EXPECT_EQ(config::ParseDuration(bad), std::nullopt) << bad;
  }
}

}  // namespace

}  // namespace boardbench

// From what a user's command prints to numbers.

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "agent/capped_output.h"
#include "agent/commands/run_tally.h"
#include "tests/support/support.h"
#include "workloads/command/google_benchmark.h"
#include "workloads/command/metrics.h"

namespace boardbench {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

ParamValue& Entry(google::protobuf::Struct& table, const std::string& key) {
  return (*table.mutable_fields())[key];
}

absl::StatusOr<double> Take(const std::string& pattern, const std::string& out,
                            const std::string& err = "") {
  google::protobuf::Struct params;
  Entry(*Entry(params, "metrics").mutable_struct_value(), "m") =
      TextValue(pattern);
  ASSIGN_OR_RETURN(const MetricValues values,
                   TakeMetrics(Params(params), out, err));
  return values.at("m");
}

TEST(MetricsTest, TheLastMatchCountsAndStdoutComesFirst) {
  EXPECT_EQ(Take("loss (\\S+)", "loss 3\nloss 2e-1\n", "loss 9").value(), 0.2);
  EXPECT_EQ(Take("loss (\\S+)", "nothing", "loss -9").value(), -9);
  EXPECT_EQ(Take("took ([0-9.]+)", "It took 1.5.").value(), 1.5);
  EXPECT_EQ(Take("^\\d+$", "12\r\n34\r56 more\n").value(), 34);
  EXPECT_EQ(Take("loss (\\S+)", "\xff\xfe binary\nloss 4").value(), 4);
}

TEST(MetricsTest, WhatIsNotANumberIsNeverReadAsOne) {
  EXPECT_THAT(ErrorOf(Take("n=(\\S+)", "n=1,234")),
              HasSubstr("\"1,234\", which is not a number"));
  EXPECT_THAT(ErrorOf(Take("n=(\\d*)", "n=")), HasSubstr("matched nothing"));
}

TEST(MetricsTest, AToleranceIncludesItsEnds) {
  const auto passes = [](double value, const ParamValue& tolerance) {
    google::protobuf::Struct params;
    Entry(*Entry(params, "expect").mutable_struct_value(), "m") =
        NumberValue(0.7);
    Entry(params, "tolerance") = tolerance;
    return CheckExpected(Params(params), {{"m", value}}).ok();
  };
  EXPECT_TRUE(passes(0.8, NumberValue(0.1)));
  EXPECT_FALSE(passes(0.8001, NumberValue(0.1)));
  EXPECT_TRUE(passes(0.63, TextValue("10%")));
  EXPECT_FALSE(passes(0.6299, TextValue("10%")));
  EXPECT_FALSE(passes(0.7000001, NumberValue(0)));
  EXPECT_FALSE(passes(std::nan(""), NumberValue(1e9)));
}

TEST(CappedOutputTest, KeepsOnlyWholeLinesOfBothEnds) {
  CappedOutput output;
  output.Append("first\n");
  for (int i = 0; i < 500'000; ++i) output.Append("n 1234567\n");
  output.Append("last");
  const std::string text = output.Text();
  EXPECT_TRUE(output.was_cut());
  EXPECT_LE(text.size(), 2 * CappedOutput::kKeptBytes);
  EXPECT_EQ(absl::StrReplaceAll(text, {{"n 1234567", ""}, {"\n", ""}}),
            "firstlast");
}

TEST(RunTallyTest, ManyRunsBecomeMeansOfBatches) {
  RunTally tally(4);
  for (int run = 1; run <= 8; ++run) tally.Add(run, {{"m", 7}}, {});
  EXPECT_THAT(tally.Report().samples_s(), ElementsAre(1.5, 3.5, 5.5, 7.5));
  EXPECT_EQ(tally.Report().batch(), 2);
  EXPECT_EQ(tally.Report().metrics().at("m"), 7);
}

std::string Row(const std::string& name, double microseconds,
                const std::string& more = "") {
  return absl::StrCat(
      R"({"run_name": ")", name,
      R"(", "iterations": 50, "time_unit": "us", "real_time": )", microseconds,
      more, "}");
}

std::string Document(const std::string& rows) {
  return absl::StrCat("a log line {\n", R"({"context": {}, "benchmarks": [)",
                      rows, "]}\nbye");
}

TEST(GoogleBenchmarkTest, RepetitionsAreSamplesAndAggregatesAreNot) {
  const std::string median =
      Row("a", 9, R"(, "run_type": "aggregate", "aggregate_name": "median")");
  const std::string output = Document(
      absl::StrCat(Row("a", 2), ",", Row("b", 7), ",",
                   Row("a", 4, R"(, "items": 5, "odd": -NaN)"), ",", median));
  ASSERT_TRUE(HasGoogleBenchmarkJson(output));
  const v1::RoundReport report = ReadGoogleBenchmark(output, "a").value();
  EXPECT_THAT(report.samples_s(), ElementsAre(DoubleEq(2e-6), DoubleEq(4e-6)));
  EXPECT_EQ(report.batch(), 50);
  EXPECT_EQ(report.metrics().size(), 1);
  EXPECT_EQ(report.metrics().at("items"), 5);
  EXPECT_THAT(ReadGoogleBenchmark(Document(median), "").value().samples_s(),
              ElementsAre(DoubleEq(9e-6)));
}

TEST(GoogleBenchmarkTest, WhatGivesNoTimeSaysWhy) {
  const auto error = [](const std::string& output,
                        const std::string& name = "") {
    return ErrorOf(ReadGoogleBenchmark(output, name));
  };
  EXPECT_THAT(error(Document(Row("a", 1) + "," + Row("b", 1))),
              HasSubstr(R"(benchmark = ["a", "b"])"));
  EXPECT_THAT(error(Document(Row("sort", 1)), "srot"),
              HasSubstr("has no benchmark \"srot\""));
  EXPECT_THAT(error(Document(Row("a", 0))),
              HasSubstr("no real_time above zero"));
  EXPECT_THAT(
      error(Document(Row(
          "a", 1, R"(, "error_occurred": true, "error_message": "no GPU")"))),
      HasSubstr("gave up: no GPU"));
  EXPECT_THAT(error(Document(Row("a", 1)).substr(0, 60)), HasSubstr("broken"));
  EXPECT_EQ(GoogleBenchmarkFilter("F<int(*)>/0.5"), "^F<int\\(\\*\\)>/0\\.5$");
}

}  // namespace
}  // namespace boardbench

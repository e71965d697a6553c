// From what a user's command prints to numbers.

#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "agent/process/capped_output.h"
#include "agent/scripts/run_tally.h"
#include "tests/support/support.h"
#include "workloads/catalog/expected.h"
#include "workloads/command/google_benchmark.h"
#include "workloads/command/metric_file.h"
#include "workloads/command/metrics.h"

namespace boardbench {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

catalog::ParamValue& Entry(google::protobuf::Struct& table,
                           const std::string& key) {
  return (*table.mutable_fields())[key];
}

absl::StatusOr<double> Take(const std::string& pattern, const std::string& out,
                            const std::string& err = "") {
  google::protobuf::Struct params;
  Entry(*Entry(params, "metrics").mutable_struct_value(), "m") =
      catalog::TextValue(pattern);
  ASSIGN_OR_RETURN(const command::MetricValues values,
                   command::TakeMetrics(catalog::Params(params), {out, err}));
  return values.at("m");
}

TEST(MetricsTest, TheLastMatchCountsAndStdoutComesFirst) {
  EXPECT_EQ(Take("loss (\\S+)", "loss 3\nloss 2e-1\n", "loss 9").value(), 0.2);
  EXPECT_EQ(Take("loss (\\S+)", "nothing", "loss -9").value(), -9);
  EXPECT_EQ(Take("took ([0-9.]+)", "It took 1.5.").value(), 1.5);
  EXPECT_EQ(Take("^\\d+$", "12\r\n34\r56 more\n").value(), 34);
  EXPECT_EQ(Take("loss (\\S+)", "\xff\xfe binary\nloss 4").value(), 4);
}

TEST(MetricsTest, APartOfANumberIsReadAsTheWholeOfIt) {
  const std::pair<const char*, double> numbers[] = {
      {"1.2e+06", 1.2e6},
      {"3.2E-05", 3.2e-5},
      {"20,000.5", 20000.5},
      {"1,95", 1.95},
      {"1.234,5", 1234.5},
      {"1,900,000", 1.9e6},
      {"0,950", 0.95},
      {"1'234.5", 1234.5},
      {"1\u202F234,5", 1234.5},
      {"1.900", 1.9},
      {"1.5D+03", 1500},
      {"1,5e3", 1500},
      {"-0.5", -0.5},
      {"\u22122e-3", -0.002},
      {".5", 0.5},
      {"\x1b[1;32m7.5\x1b[0m", 7.5}};
  for (const auto& [text, value] : numbers) {
    for (const char* pattern :
         {"t: \\D*?([0-9.]+)", "([0-9.]+) ms", "[0-9.]+", "t: (\\S+)",
          "t:.*(\\d)", "t: \\D*(\\d+).* ms"}) {
      const absl::StatusOr<double> read =
          Take(pattern, absl::StrCat("t: ", text, " ms."));
      EXPECT_EQ(read.value_or(NAN), value)
          << text << " " << pattern << " " << ErrorOf(read);
    }
  }
}

TEST(MetricsTest, WhatStandsBesideANumberIsNoPartOfIt) {
  EXPECT_EQ(Take("t=(\\S+)", "t=1.5, n=3").value(), 1.5);
  EXPECT_EQ(Take("t=([0-9.]+)", "t=15, 3 more").value(), 15);
  EXPECT_EQ(Take("t=([0-9.]+)", "t=1.5,2.5,3.5").value(), 1.5);
  EXPECT_EQ(Take("t=([0-9.]+)", "t=12elapsed").value(), 12);
  EXPECT_EQ(Take("([0-9.]+) s", "done...1.5 s").value(), 1.5);
  EXPECT_EQ(Take("([0-9.]+) s", "10-20 s").value(), 20);
  EXPECT_EQ(Take("([0-9.]+) s", "step 7 12 s").value(), 12);
  EXPECT_EQ(Take("\\d+ ([0-9.]+) s", "step 7 123 s").value(), 123);
  EXPECT_EQ(Take("layer2,([0-9.]+)", "layer2,15").value(), 15);
  EXPECT_EQ(Take("^([^,]+),", "3,14").value(), 3);
  EXPECT_EQ(Take("([0-9.]+)s", "real 0m1.456s").value(), 1.456);
  EXPECT_EQ(Take("0m([0-9.]+)", "real 0m0,456s").value(), 0.456);
  EXPECT_EQ(Take("([0-9.]+)k", "12.3k req/s").value(), 12.3);
  EXPECT_EQ(Take("t=([0-9.]+)", "t=12MB").value(), 12);
  EXPECT_EQ(Take("([0-9.]+) img", "Epoch 10 100.5 img/s").value(), 100.5);
  EXPECT_EQ(Take("\\[(\\d+),", "[12,15]").value(), 12);
  EXPECT_EQ(Take("net,(\\d+)", "net,12,95").value(), 12);
  EXPECT_EQ(Take("^\\d+,([0-9.]+)", "8,125.5").value(), 125.5);
  EXPECT_TRUE(std::isnan(Take("t=(\\S+)", "t=nan").value()));
}

TEST(MetricsTest, AnAmbiguousNumberIsShownAndNotGuessed) {
  for (const char* text : {"1,900", "1 900", "1_900", "1:23.5"}) {
    for (const char* pattern : {"took ([0-9.]+)", "([0-9.]+) ms"}) {
      EXPECT_THAT(
          ErrorOf(Take(pattern, absl::StrCat("took ", text, " ms"))),
          HasSubstr(absl::StrCat("\"", text, "\", which is ambiguous")));
    }
  }
  const std::pair<const char*, const char*> parts[] = {
      {"([0-9.]+)s", "real 1m23.456s"},
      {"real ([0-9.]+)", "real 1m23.456s"},
      {"real ([0-9.]+)", "real 0m3.456s"},
      {"0m([0-9.]+)", "real 0m1,456s"},
      {"shape=\\((\\d+)", "shape=(32,64)"},
      {"([0-9.]+)", "12.3k req/s"},
      {"t=([0-9.]+)", "t=1.5 × 10^3"},
      {"t=([0-9.]+)", "t=0x1F"}};
  for (const auto& [pattern, text] : parts)
    EXPECT_THAT(ErrorOf(Take(pattern, text)), HasSubstr("ambiguous"))
        << text << " " << pattern;
  EXPECT_THAT(ErrorOf(Take("^(\\d+),", "3,14")),
              HasSubstr("\"3,14\", which is ambiguous"));
}

TEST(MetricsTest, WhatIsNotANumberIsNeverReadAsOne) {
  for (const char* text : {"1.2.3", "12,34,567"}) {
    EXPECT_THAT(
        ErrorOf(Take("n=([0-9.]+)", absl::StrCat("n=", text))),
        HasSubstr(absl::StrCat("\"", text, "\", which is not a number")));
  }
  EXPECT_THAT(ErrorOf(Take("n=(\\S+)", "n=12ms")), HasSubstr("not a number"));
  EXPECT_THAT(ErrorOf(Take("n=(\\d*)", "n=")), HasSubstr("matched nothing"));
}

TEST(MetricFileTest, JsonGoesByNameOrPathAndTheLastLineCounts) {
  const std::string json =
      R"({"a.b": 1, "a": {"c": [2, 3], "s": "4,5"}, "bad": NaN})";
  EXPECT_EQ(command::ReadMetricFile(json, "f", "a.b").value(), 1);
  EXPECT_EQ(command::ReadMetricFile(json, "f", "a.c.0").value(), 2);
  EXPECT_EQ(command::ReadMetricFile(json, "f", "a.c.-1").value(), 3);
  EXPECT_EQ(command::ReadMetricFile("\xef\xbb\xbf" + json, "f", "a.s").value(),
            4.5);
  EXPECT_EQ(
      command::ReadMetricFile("{\"x\": 1}\n{\"x\": 2}\n{\"y\": 3}\n", "f", "x")
          .value(),
      2);
  EXPECT_THAT(ErrorOf(command::ReadMetricFile(json, "f", "bad")),
              HasSubstr("no finite number"));
  EXPECT_THAT(ErrorOf(command::ReadMetricFile(json, "f", "a.c")),
              HasSubstr("as in \"a.c.0\""));
  EXPECT_THAT(ErrorOf(command::ReadMetricFile(json, "f", "bda")),
              HasSubstr("f has no \"bda\""));
  EXPECT_THAT(ErrorOf(command::ReadMetricFile("{\"x\": 1", "f", "x")),
              HasSubstr("not valid JSON"));
}

TEST(MetricFileTest, ATableGoesByItsHeaderOrItsFirstCells) {
  for (const char* table :
       {"n,fps\n1,9\n2,1.5\n", "fps;n\r\n1,5;2\r\n", "fps\n1,5\n",
        "Title\n\nn\tfps\n2\t15e-1\n", ",fps\n0,\"1,5\"\n",
        "name,value\nfps,1.5\nlag,7\n", "fps,note\n1.5,a b c\n", "fps 1.5\n",
        "N,FPS\n1,1.5\n"}) {
    const absl::StatusOr<double> read =
        command::ReadMetricFile(table, "f", "fps");
    EXPECT_EQ(read.value_or(NAN), 1.5) << table << ErrorOf(read);
  }
  EXPECT_THAT(
      ErrorOf(command::ReadMetricFile("fps,n\n1,234.5,7\n", "f", "fps")),
      HasSubstr("more cells"));
  EXPECT_THAT(
      ErrorOf(command::ReadMetricFile("fps,n\n\"1,234\",7\n", "f", "fps")),
      HasSubstr("ambiguous"));
  EXPECT_THAT(
      ErrorOf(command::ReadMetricFile("n,fps\n1,2\nTotal,2\n", "f", "fps")),
      HasSubstr("sums up"));
  EXPECT_THAT(ErrorOf(command::ReadMetricFile("fps,n\n", "f", "fps")),
              HasSubstr("no value"));
}

TEST(MetricsTest, AToleranceIncludesItsEnds) {
  const auto passes = [](double value, const catalog::ParamValue& tolerance) {
    google::protobuf::Struct params;
    Entry(*Entry(params, "expect").mutable_struct_value(), "m") =
        catalog::NumberValue(0.7);
    return catalog::CheckExpected(catalog::Params(params), tolerance,
                                  {{"m", value}})
        .ok();
  };
  EXPECT_TRUE(passes(0.8, catalog::NumberValue(0.1)));
  EXPECT_FALSE(passes(0.8001, catalog::NumberValue(0.1)));
  EXPECT_TRUE(passes(0.63, catalog::TextValue("10%")));
  EXPECT_FALSE(passes(0.6299, catalog::TextValue("10%")));
  EXPECT_FALSE(passes(0.7000001, catalog::NumberValue(0)));
  EXPECT_FALSE(passes(std::nan(""), catalog::NumberValue(1e9)));
}

TEST(CappedOutputTest, KeepsOnlyWholeLinesOfBothEnds) {
  process::CappedOutput output;
  output.Append("first\n");
  for (int i = 0; i < 500'000; ++i) output.Append("n 1234567\n");
  output.Append("last");
  const std::string text = output.Text();
  EXPECT_TRUE(output.was_cut());
  EXPECT_LE(text.size(), 2 * process::CappedOutput::kKeptBytes);
  EXPECT_EQ(absl::StrReplaceAll(text, {{"n 1234567", ""}, {"\n", ""}}),
            "firstlast");
}

TEST(RunTallyTest, ManyRunsBecomeMeansOfBatches) {
  scripts::RunTally tally(4);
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
  ASSERT_TRUE(command::HasGoogleBenchmarkJson(output));
  const v1::RoundReport report =
      command::ReadGoogleBenchmark(output, "a").value();
  EXPECT_THAT(report.samples_s(), ElementsAre(DoubleEq(2e-6), DoubleEq(4e-6)));
  EXPECT_EQ(report.batch(), 50);
  EXPECT_EQ(report.metrics().size(), 1);
  EXPECT_EQ(report.metrics().at("items"), 5);
  EXPECT_THAT(
      command::ReadGoogleBenchmark(Document(median), "").value().samples_s(),
      ElementsAre(DoubleEq(9e-6)));
}

TEST(GoogleBenchmarkTest, WhatGivesNoTimeSaysWhy) {
  const auto error = [](const std::string& output,
                        const std::string& name = "") {
    return ErrorOf(command::ReadGoogleBenchmark(output, name));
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
  EXPECT_THAT(error(Document(Row("a", 1, ", oops"))), HasSubstr("broken"));
  EXPECT_THAT(error(Document(Row("a", 1)).substr(0, 60)),
              HasSubstr("holds no benchmark"));
  EXPECT_THAT(command::GoogleBenchmarkFilter("F<int(*)>/0.5"),
              ::testing::StartsWith("^F<int\\(\\*\\)>/0\\.5(/"));
}

TEST(GoogleBenchmarkTest, TheProgramMayPrintBetweenTheRows) {
  const std::string output = Document(
      absl::StrCat("ready {\"\n", Row("a/real_time", 2),
                   R"({"loss": 3} again,)", Row("a/real_time", 4), "done"));
  EXPECT_THAT(command::ReadGoogleBenchmark(output, "a").value().samples_s(),
              ElementsAre(DoubleEq(2e-6), DoubleEq(4e-6)));
}

}  // namespace
}  // namespace boardbench

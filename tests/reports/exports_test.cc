#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/util/json_util.h"
#include "reports/analysis/summarize.h"
#include "reports/render/escaping.h"
#include "reports/render/formats.h"
#include "tests/reports/made_up/made_up_run.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using CsvRow = std::map<std::string, std::string>;

std::string Render(const std::string& format, const model::Report& report) {
  return render::FindFormat(format).value()->render(report);
}

// No cell may have a line break or a quote of its own.
std::vector<CsvRow> CsvRows(const std::string& text) {
  std::vector<std::vector<std::string>> lines;
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    std::vector<std::string>& cells = lines.emplace_back(1);
    bool quoted = false;
    for (const char c : line) {
      quoted ^= c == '"';
      if (c == ',' && !quoted) {
        cells.emplace_back();
      } else if (c != '"') {
        cells.back() += c;
      }
    }
  }
  std::vector<CsvRow> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(lines[i + 1].size(), lines[0].size());
    for (size_t j = 0; j < lines[0].size(); ++j) {
      rows[i][lines[0][j]] = lines[i + 1].at(j);
    }
  }
  return rows;
}

testing::Matcher<CsvRow> Has(const CsvRow& cells) {
  return IsSupersetOf(cells);
}

v1::RunRecord TwoBoards() {
  v1::RunRecord run = EmptyRun();
  (*AddCase(run, "matmul").mutable_work()->mutable_rates())["gflops"] = 0.1;
  AddCase(run, "linreg");
  v1::DeviceRecord& nano = AddDevice(run, "nano");
  AddOk(nano, "matmul", Around(0.008));
  Finish(nano, "linreg", v1::CASE_WRONG, "w0 is off\nby 2");
  v1::DeviceRecord& xavier = AddDevice(run, "xavier");
  for (v1::Round* round : AddOk(xavier, "matmul", Around(0.004))) {
    round->set_batch(5);
    round->add_warmup_s(0.5);
  }
  Finish(xavier, "linreg", v1::CASE_UNSUPPORTED, "too large");
  return run;
}

// One group of three forms of a model. The fastest has a smaller input.
v1::RunRecord Models() {
  v1::RunRecord run = EmptyRun();
  v1::DeviceRecord& device = AddDevice(run, "nano");
  const auto add = [&](const char* label, const char* precision,
                       const char* shape, double time_s) {
    v1::Case& spec = AddCase(run, label, "group");
    (*spec.mutable_work()->mutable_rates())["inferences_per_s"] = 2;
    v1::Task& task = *spec.mutable_task();
    task.set_name("net");
    task.set_network("net");
    task.set_precision(precision);
    task.set_model_sha256(label);
    task.set_input_shape(shape);
    task.set_batch(2);
    return AddOk(device, label, Around(time_s));
  };
  for (v1::Round* round : add("net fp32", "fp32", "224x224x3", 0.02)) {
    for (int i = 0; i < 19; ++i) round->add_samples_s(i < 15 ? 0.02 : 0.03);
    (*round->mutable_phases_s())["compile"] = 0.25;
    (*round->mutable_phases_s())["setup"] = 0.5;
    (*round->mutable_phases_s())["first"] = 0.125;
    (*round->mutable_metrics())["accuracy"] = 0.989;
    round->set_peak_memory_bytes(64 << 20);
  }
  for (v1::Round* round : add("net int8", "int8", "224x224x3", 0.01)) {
    round->set_verified(false);
    (*round->mutable_caveats())["fallback"] = "3 operators ran on the CPU";
  }
  add("net small", "int8", "96x96x3", 0.001);
  return run;
}

TEST(Escaping, MarkdownHasNoMarkupMentionOrLink) {
  EXPECT_EQ(render::MarkdownText("vector_add n=4 (1.5×)"),
            "vector_add n=4 (1.5×)");
  EXPECT_EQ(render::MarkdownText("<b>|_a_ *`[x]\\"),
            R"(&lt;b&gt;\|\_a\_ \*\`\[x\]\\)");
  EXPECT_EQ(render::MarkdownText("@all #12 https://a www.a"),
            "@&#8203;all \\#&#8203;12 https:&#8203;//a www&#8203;.a");
  EXPECT_EQ(render::MarkdownText("    - a\n# b"), "\\- a \\# b");
  EXPECT_EQ(render::MarkdownText("12. a"), "12\\. a");
  EXPECT_EQ(render::MarkdownText("12.5 ms"), "12.5 ms");
}

TEST(Escaping, ACsvCellIsNoFormula) {
  for (const std::string start : {"=", "+", "-", "@"}) {
    EXPECT_EQ(render::CsvText(start + "A1"), "'" + start + "A1");
  }
  EXPECT_EQ(render::CsvText("\t=A1"), " '=A1");
  EXPECT_EQ(render::CsvText("a;=A1"), "\"a;'=A1\"");
  EXPECT_EQ(render::CsvText("n=1, \"a-b\"\r\n\xff"),
            "\"n=1, \"\"a-b\"\"\\x0d \uFFFD\"");
}

TEST(Escaping, XmlHasOnlyCharactersThatItAllows) {
  EXPECT_EQ(render::XmlText("<a b=\"&\">]]>\x1b\n\xff\xef\xbf\xbf"),
            "&lt;a b=&quot;&amp;&quot;&gt;]]&gt;\\x1b&#10;\uFFFD\uFFFD");
}

TEST(Markdown, PutsTheAnswerAndFailuresBeforeTheTable) {
  const std::string text = Render("md", analysis::Summarize(TwoBoards()));
  EXPECT_THAT(text.substr(0, text.find("### Score")),
              AllOf(HasSubstr("## boardbench: 2 cases on 2 devices\n\nxavier"),
                    HasSubstr("- **Wrong.** w0 is off<br>by 2\n"
                              "  - nano: linreg\n")));
  EXPECT_THAT(text, HasSubstr(R"(
| case | device | median | 95% interval | rounds | rate | against the fastest |
| --- | --- | --: | --- | --: | --: | --- |
| matmul | xavier | 4.00 ms | 3.94 ms – 4.06 ms | 7 | 25.0 GFLOP/s | **fastest** |
| matmul | nano | 8.00 ms | 7.88 ms – 8.12 ms | 7 | 12.5 GFLOP/s | 2.00× slower (1.89 – 2.12) |
| linreg | nano |  |  |  |  | **wrong** |
)"));
}

TEST(Markdown, FitsACommentAndSaysWhatItLeftOut) {
  v1::RunRecord run = EmptyRun();
  v1::DeviceRecord& device = AddDevice(run, "local");
  for (int i = 0; i < 400; ++i) {
    const std::string label = std::to_string(i) + std::string(300, 'x');
    AddCase(run, label);
    AddOk(device, label, {1});
  }
  const std::string text = Render("md", analysis::Summarize(run));
  EXPECT_LE(text.size(), 60'000);
  EXPECT_GT(text.size(), 55'000);
  EXPECT_THAT(text, AllOf(ContainsRegex("And [0-9]+ more, in the full report"),
                          HasSubstr("**No interval.**")));
}

TEST(Csv, HasARowForEachResultAndNoFigureThatWasNotMeasured) {
  const auto rows = CsvRows(
      Render("csv", analysis::Summarize(TwoBoards(), {.baseline = "nano"})));
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(rows[1], Has({{"status", "wrong"},
                            {"reason", "w0 is off by 2"},
                            {"median_s", ""},
                            {"verified", ""},
                            {"metric_gflops", ""}}));
  EXPECT_THAT(rows[2], Has({{"device", "xavier"},
                            {"median_s", "0.004"},
                            {"rounds", "7"},
                            {"baseline_device", "nano"},
                            {"baseline_ratio", "0.5"},
                            {"baseline_verdict", "faster"},
                            {"metric_gflops", "25"}}));
}

// Each is a workload, a back end and its parameters as JSON.
v1::RunRecord RunWithParams(
    const std::vector<std::array<std::string, 3>>& cases) {
  v1::RunRecord run = EmptyRun();
  v1::DeviceRecord& device = AddDevice(run, "nano");
  for (const auto& [workload, backend, params] : cases) {
    v1::Case& spec = AddCase(run, absl::StrCat(workload, backend, params));
    spec.set_name(absl::StrCat("case-", run.plan().job().cases_size()));
    spec.set_workload(workload);
    spec.set_backend(backend);
    EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(
                    params, spec.mutable_params())
                    .ok());
    (*spec.mutable_work()->mutable_rates())["gflops"] = 1;
    AddOk(device, spec.id(), {1});
  }
  return run;
}

std::string ColumnsAfterMetrics(const std::string& csv) {
  const std::string header = csv.substr(0, csv.find('\n'));
  const std::string last = ",differences,metric_gflops";
  return header.substr(header.find(last) + last.size());
}

TEST(Csv, AParameterThatCasesOfOneWorkloadDifferInHasAColumn) {
  const std::string csv = Render(
      "csv", analysis::Summarize(RunWithParams(
                 {{"matmul", "cpu", R"({"n": 16, "threads": 1, "seed": 1})"},
                  {"matmul", "cpu", R"({"n": 1e7, "threads": 1, "seed": 1})"},
                  {"matmul", "cuda", R"({"n": 16, "seed": 1})"},
                  {"unknown", "cpu", R"({"n": -0.5, "seed": 2})"},
                  {"linreg", "cpu", "{}"}})));
  EXPECT_EQ(ColumnsAfterMetrics(csv), ",param_n");
  std::vector<std::string> sizes;
  for (const CsvRow& row : CsvRows(csv)) sizes.push_back(row.at("param_n"));
  EXPECT_THAT(sizes, testing::ElementsAre("16", "10000000", "16", "-0.5", ""));
}

TEST(Csv, ACommandsParametersAndVariablesHaveAColumnEach) {
  const std::string csv =
      Render("csv", analysis::Summarize(RunWithParams({{"command", "cpu", R"(
          {"params": {"size": 1, "runs": "=A1", "x;=A1": true}, "runs": 3,
           "env": {"LEVEL": "-1"}, "executables": ["a"]})"},
                                                       {"command", "cpu", R"(
          {"params": {"size": 2, "runs": "-1+1"}, "runs": 4,
           "env": {"LEVEL": "2", "FAST": ""}, "executables": ["b"]})"}})));
  EXPECT_EQ(ColumnsAfterMetrics(csv),
            ",param_env.FAST,param_env.LEVEL,param_params.runs,param_runs,"
            "param_size,\"param_x;'=A1\"");
  const auto rows = CsvRows(csv);
  EXPECT_THAT(rows[0], Has({{"param_env.FAST", ""},
                            {"param_env.LEVEL", "-1"},
                            {"param_params.runs", "'=A1"},
                            {"param_runs", "3"},
                            {"param_size", "1"}}));
  EXPECT_EQ(rows[1].at("param_params.runs"), "'-1+1");
  EXPECT_THAT(csv, HasSubstr(R"(,"""""",2,)"));
}

TEST(Csv, RunsSideBySideMakeASweep) {
  const v1::RunRecord one = RunWithParams({{"matmul", "cpu", R"({"n": 1})"}});
  v1::RunRecord two = RunWithParams({{"matmul", "cpu", R"({"n": 2})"}});
  two.mutable_plan()->set_run_id("run-2");
  EXPECT_EQ(ColumnsAfterMetrics(Render("csv", analysis::Summarize(one))), "");
  const auto rows = CsvRows(Render("csv", analysis::Summarize({one, two}, {})));
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[1], Has({{"run_id", "run-2"}, {"param_n", "2"}}));
}

TEST(Csv, SamplesComeInOrderWithTheWarmUpMarked) {
  const auto rows =
      CsvRows(Render("csv-samples", analysis::Summarize(TwoBoards())));
  ASSERT_EQ(rows.size(), 7 + 14);
  EXPECT_THAT(rows[7], Has({{"device", "xavier"},
                            {"warmup", "true"},
                            {"sample", "0"},
                            {"time_s", "0.5"}}));
  EXPECT_THAT(rows[10], Has({{"round", "1"},
                             {"batch", "5"},
                             {"warmup", "false"},
                             {"sample", "1"},
                             {"time_s", "0.00404"}}));
}

TEST(Junit, TellsFailuresFromLostDevicesAndSkips) {
  v1::RunRecord run = TwoBoards();
  GiveUp(AddDevice(run, "coral"), "no route");
  EXPECT_THAT(
      Render("junit", analysis::Summarize(run)),
      AllOf(HasSubstr(R"(tests="6" failures="1" errors="2" skipped="1")"),
            HasSubstr(R"(classname="nano" name="matmul" time="0.008000000")"),
            HasSubstr(R"(<failure type="wrong" message="w0 is off">)"),
            HasSubstr(R"(<skipped message="too large">)"),
            HasSubstr(R"(<error type="unreachable" message="no route">)")));
}

TEST(GoogleBenchmark, ARoundIsARepetition) {
  v1::RunRecord run = TwoBoards();
  for (v1::Event& event : *run.mutable_devices(1)->mutable_events()) {
    if (event.has_round()) event.mutable_round()->set_cpu_s(0.001);
  }
  const Json list =
      Json::parse(Render("gbench", analysis::Summarize(run)))["benchmarks"];
  EXPECT_EQ(list[0]["cpu_time"], 0);
  EXPECT_EQ(list[19]["cpu_time"], 1e6);
  ASSERT_EQ(list.size(), 10 + 1 + 10);
  EXPECT_EQ(list[10]["error_message"], "wrong: w0 is off by 2");
  EXPECT_FALSE(list[10].contains("real_time"));
  EXPECT_EQ(list[11], Json::parse(R"({
      "name": "xavier/matmul", "run_name": "xavier/matmul", "family_index": 2,
      "per_family_instance_index": 0, "run_type": "iteration", "threads": 1,
      "repetitions": 7, "repetition_index": 0, "iterations": 5,
      "real_time": 4e6, "cpu_time": 1e6, "time_unit": "ns"})"));
  EXPECT_EQ(list[19]["name"], "xavier/matmul_median");
  EXPECT_EQ(list[19]["gflops"], 25);
  // 4 ms times the root of 2 (0.01² + 0.005² + 0.002²) / 6.
  EXPECT_NEAR(list[20]["real_time"].get<double>(), 26229.75, 0.01);
}

TEST(ModelFigures, AreInEveryFormat) {
  const model::Report report = analysis::Summarize(Models());
  const Json results = Json::parse(Render("json", report))["results"];
  for (const auto& [key, value] :
       std::map<std::string, double>{{"load_s", 0.75},
                                     {"first_s", 0.125},
                                     {"p50_s", 0.02},
                                     {"p90_s", 0.03},
                                     {"throughput_per_s", 100},
                                     {"peak_memory_bytes", 64 << 20},
                                     {"accuracy", 0.989}}) {
    EXPECT_EQ(results[0][key], value) << key;
    EXPECT_EQ(std::stod(CsvRows(Render("csv", report))[0].at(key)), value)
        << key;
  }
  EXPECT_FALSE(results[0].contains("p99_s"));
  EXPECT_EQ(results[1]["caveats"]["fallback"], "3 operators ran on the CPU");
  EXPECT_THAT(CsvRows(Render("csv", report))[1],
              Has({{"verified", "false"},
                   {"caveats", "fallback: 3 operators ran on the CPU"},
                   {"warnings", "fallback unverified"}}));
  for (const char* format : {"text", "md"}) {
    EXPECT_THAT(
        Render(format, report),
        AllOf(ContainsRegex("750 ms[ |]+125 ms[ |]+20.0 ms[ |]+30.0 ms"),
              ContainsRegex("fp32[ |]+100[ |]+64.0 MiB[ |]+98.9%"),
              HasSubstr("unverified, fallback")));
  }
}

TEST(Fairness, WhatIsNotComparableHasNoRatioInAnyFormat) {
  const model::Report report = analysis::Summarize(Models());
  const Json json = Json::parse(Render("json", report));
  ASSERT_EQ(json["comparisons"].size(), 1);
  EXPECT_EQ(json["comparisons"][0]["case_id"], "net int8");
  EXPECT_EQ(json["comparisons"][0]["fairness"], "same_task");
  ASSERT_EQ(json["tasks"][0]["pairs"].size(), 3);
  for (const Json& pair : json["tasks"][0]["pairs"]) {
    const bool small = pair["baseline_case_id"] == "net small";
    EXPECT_EQ(pair["fairness"], small ? "not_comparable" : "same_task");
    EXPECT_EQ(pair.contains("ratio"), !small);
  }
  const auto rows = CsvRows(Render("csv", report));
  EXPECT_THAT(rows[0], Has({{"task_ratio", "2"}, {"fairness", "same_task"}}));
  EXPECT_THAT(rows[2], Has({{"task_ratio", ""}, {"variant_ratio", ""}}));
  for (const char* format : {"text", "md"}) {
    EXPECT_THAT(Render(format, report),
                AllOf(HasSubstr("net int8 and net small: not comparable (input "
                                "shape: 224x224x3 against 96x96x3"),
                      HasSubstr("2.00× slower"), Not(HasSubstr("20.0×")),
                      Not(HasSubstr("10.0×"))));
  }
}

TEST(Fairness, ANewVariantIsComparedWithTheOldOneThatTheSuiteNames) {
  v1::RunRecord run = Models();
  run.mutable_plan()->mutable_job()->mutable_cases(2)->set_against_case_id(
      "net int8");
  const model::Report report = analysis::Summarize(run);
  ASSERT_TRUE(report.results[2].against_group);
  EXPECT_EQ(report.results[2].against_group->baseline, 1);
  EXPECT_NEAR(report.results[2].against_group->ratio.value, 0.1, 1e-12);
}

TEST(SeveralRuns, ShowNothingForACaseThatADevicesRunLacked) {
  v1::RunRecord later = EmptyRun();
  later.mutable_plan()->set_run_id("run-2");
  later.mutable_plan()->set_label("tuned");
  AddCase(later, "matmul");
  AddOk(AddDevice(later, "nano"), "matmul", Around(0.002));
  const model::Report report =
      analysis::Summarize({TwoBoards(), later}, {.baseline = "nano"});

  const auto rows = CsvRows(Render("csv", report));
  ASSERT_EQ(rows.size(), 5);
  EXPECT_THAT(rows[4], Has({{"run_id", "run-2"},
                            {"device", "nano (tuned)"},
                            {"baseline_ratio", "0.25"}}));
  EXPECT_EQ(Json::parse(Render("json", report))["results"].size(), 5);
  EXPECT_THAT(Render("junit", report), HasSubstr(R"(tests="5")"));
  EXPECT_THAT(Render("text", report),
              AllOf(HasSubstr("2 runs: 2 cases on 3 devices"),
                    ContainsRegex("nano .tuned. +2.00 ms.*4.00× faster")));
}

TEST(LargeFleet, ReportsTheSameWithoutHoldingItsRounds) {
  const MadeUp shape{.devices = 17, .cases = 3, .failures = true};
  model::LazyRun run = MakeUpLazyRun(shape);
  std::atomic<int> loads = 0;
  run.load = [&loads, load = run.load](size_t device) {
    ++loads;
    return load(device);
  };
  const model::Report lazy = analysis::Summarize(std::vector{run}).value();
  const model::Report held = analysis::Summarize(MakeUpRun(shape));
  for (const char* format : {"text", "md", "csv", "junit", "gbench"}) {
    EXPECT_TRUE(Render(format, lazy) == Render(format, held)) << format;
  }
  EXPECT_EQ(loads, 17);
  for (const char* format : {"json", "csv-samples"}) {
    EXPECT_TRUE(Render(format, lazy) == Render(format, held)) << format;
  }
  EXPECT_EQ(loads, 3 * 17);
}

TEST(LargeFleet, FindingsThatAreWrittenInPiecesAreAllThereInOrder) {
  model::Report report = MakeUpReport({.devices = 1});
  model::Finding finding = report.findings.at(0);
  finding.headline = true;
  for (const size_t count : {0, 512, 1100}) {
    report.findings.assign(count, finding);
    for (size_t i = 0; i < count; ++i) report.findings[i].alike = i;
    const Json written = Json::parse(Render("json", report))["findings"];
    ASSERT_EQ(written.size(), count);
    for (size_t i = 0; i < count; ++i) ASSERT_EQ(written[i]["alike"], i);
  }
}

TEST(LargeFleet, ARunThatGoesWhileItIsReadGivesAnErrorAndNoHole) {
  model::LazyRun run = MakeUpLazyRun({.devices = 17, .cases = 1});
  bool pruned = false;
  run.load = [&pruned, load = run.load](size_t device) {
    return pruned ? v1::DeviceRecord() : load(device);
  };
  const model::Report report = analysis::Summarize(std::vector{run}).value();
  pruned = true;
  EXPECT_THROW(Render("json", report), std::runtime_error);
}

}  // namespace
}  // namespace boardbench

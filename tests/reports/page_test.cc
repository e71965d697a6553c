// The page and its charts. What needs a browser is in tests/e2e/test_page.py.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/summarize.h"
#include "reports/render/charts/charts.h"
#include "reports/render/charts/plot.h"
#include "reports/render/charts/selection.h"
#include "reports/render/formats.h"
#include "reports/render/page/table.h"
#include "reports/wording/wording.h"
#include "tests/reports/made_up/made_up_run.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

std::string Page(const model::Report& report) {
  return render::FindFormat("html").value()->render(report);
}

// Empty if the page has no such section.
std::string Section(const std::string& page, const std::string& id) {
  const size_t start = page.find("<section id=\"" + id + "\"");
  return start == std::string::npos
             ? ""
             : page.substr(start, page.find("</section>", start) - start);
}

std::map<std::string, std::string> Files(const model::Report& report) {
  std::map<std::string, std::string> files;
  render::FindFormat("svg").value()->WriteFiles(
      report, [&](const std::string& name, std::string_view contents) {
        EXPECT_TRUE(files.emplace(name, contents).second) << name;
      });
  return files;
}

// One case, which takes these times on devices a, b, ...
v1::RunRecord Race(const std::vector<double>& times_s) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "sum");
  std::string name = "a";
  for (const double time_s : times_s) {
    AddOk(AddDevice(run, name), "sum", Around(time_s));
    ++name[0];
  }
  return run;
}

// One network as fp16 on a jetson, and as int8 on a coral, which is quicker.
v1::RunRecord JetsonAndCoral(const std::string& corals_shape) {
  v1::RunRecord run = EmptyRun();
  for (const bool coral : {false, true}) {
    const std::string label = coral ? "net edgetpu" : "net tensorrt";
    v1::Case& spec = AddCase(run, label);
    (*spec.mutable_work()->mutable_rates())["inferences_per_s"] = 1;
    v1::Task& task = *spec.mutable_task();
    task.set_name("net");
    task.set_network("net");
    task.set_model_sha256(label);
    task.set_precision(coral ? "int8" : "fp16");
    task.set_input_shape(coral ? corals_shape : "224x224x3");
    v1::DeviceRecord& device = AddDevice(run, coral ? "coral" : "jetson");
    Finish(device, coral ? "net tensorrt" : "net edgetpu", v1::CASE_UNSUPPORTED,
           "no runtime");
    for (v1::Round* round :
         AddOk(device, label, Around(coral ? 0.004 : 0.01))) {
      (*round->mutable_metrics())["accuracy"] = coral ? 0.7012 : 0.718;
      (*round->mutable_phases_s())["setup"] = 0.25;
      (*round->mutable_phases_s())["first"] = 0.033;
      round->set_peak_memory_bytes(5 << 20);
      if (coral)
        (*round->mutable_caveats())["fallback"] = "3 operators ran on the CPU";
    }
  }
  return run;
}

TEST(Page, ComparesWithTheChosenBaselineAndCallsATieATie) {
  const std::string matrix = Section(
      Page(analysis::Summarize(Race({1, 2, 2.001, 8}), {.baseline = "b"})),
      "results");
  EXPECT_THAT(
      matrix,
      AllOf(HasSubstr("baseline, <b>b</b>"),
            HasSubstr(
                R"(class="faster x2 best" data-key="0.5"><span>2.00× faster)"),
            HasSubstr(R"(class="tie" data-key="1.0005"><span>tie)"),
            HasSubstr(R"(class="slower x4" data-key="4"><span>4.00× slower)")));
}

TEST(Page, DoesNotReassureWhereNothingWasMeasured) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "sum");
  for (const char* name : {"a", "b"})
    Finish(AddDevice(run, name), "sum", v1::CASE_UNSUPPORTED, "no driver");
  EXPECT_THAT(
      Section(Page(analysis::Summarize(run)), "summary"),
      AllOf(HasSubstr("No case has a result"), Not(HasSubstr("No failure"))));
}

TEST(Page, LeavesOutEverySectionWithoutData) {
  const std::string bare = Page(analysis::Summarize(Race({1})));
  const std::string full = Page(
      MakeUpReport({.devices = 12, .cases = 16, .round_s = 0.1, .days = 8}));
  for (const std::string id : {"models", "fairness", "sweeps", "energy",
                               "price", "history", "odd", "notes"}) {
    EXPECT_THAT(bare, Not(HasSubstr(id + "\">"))) << id;
    EXPECT_THAT(Section(full, id), HasSubstr("<h2>")) << id;
  }
  EXPECT_THAT(Section(bare, "summary"),
              AllOf(HasSubstr("sum takes 1.00 s on a (95% interval"),
                    HasSubstr("No failure, no warning")));
  EXPECT_THAT(Section(full, "summary"),
              AllOf(HasSubstr("alpha-3 is the odd one out"),
                    Not(HasSubstr("No failure"))));
  EXPECT_THAT(
      Section(full, "history"),
      AllOf(HasSubstr("on alpha-1"), HasSubstr("kernel 4.9.0 → 5.10.0")));
  for (const char* part : {"://", "src=", "url(", "@import", "{{"})
    EXPECT_THAT(full, Not(HasSubstr(part)));
}

TEST(Page, OneDevicesAnswerIsAboutItsVariants) {
  const auto summary = [](double second_s) {
    v1::RunRecord run = EmptyRun();
    v1::DeviceRecord& device = AddDevice(run, "a");
    AddOk(device, AddCase(run, "sum old", "sum").id(), Around(1));
    AddOk(device, AddCase(run, "sum new", "sum").id(), Around(second_s));
    return Section(Page(analysis::Summarize(run)), "summary");
  };
  EXPECT_THAT(summary(0.25),
              HasSubstr("lead\">sum new is 4.00× faster than old"));
  EXPECT_THAT(summary(1), HasSubstr("lead\">sum new ties with old"));
}

TEST(Page, NamesTheBestModelOfBoardWhereItsBoardsCrowdTheTop) {
  v1::RunRecord run = Race({1, 1, 1.5, 3, 4, 90});
  for (int i = 0; i < run.devices_size(); ++i) {
    run.mutable_devices(i)
        ->add_events()
        ->mutable_job_started()
        ->mutable_facts()
        ->set_board(i < 3 ? "Xavier" : "Nano");
  }
  EXPECT_THAT(
      Section(Page(analysis::Summarize(run)), "summary"),
      HasSubstr("the median Xavier is 4.00× faster than the median Nano"));
}

TEST(Page, SetsTwoFormsOfAModelSideBySideWithWhatEachPaid) {
  const std::string page =
      Page(analysis::Summarize(JetsonAndCoral("224x224x3")));
  EXPECT_THAT(
      Section(page, "summary"),
      AllOf(
          HasSubstr("For net, edgetpu on coral is 2.50× faster than tensorrt "
                    "on jetson"),
          HasSubstr(
              "same task, not identical work: accuracy 70.12% against 71.8%."),
          Not(HasSubstr("No case has results"))));
  EXPECT_THAT(
      Section(page, "models"),
      AllOf(HasSubstr(">250 ms<"), HasSubstr(">33.0 ms<"), HasSubstr(">p50<"),
            Not(HasSubstr(">p99<")), HasSubstr(">250/s<"),
            HasSubstr(">5.00 MiB<"), HasSubstr("3 operators ran on the CPU")));
  EXPECT_THAT(Section(page, "fairness"),
              AllOf(HasSubstr("2.50× slower"),
                    HasSubstr("precision: fp16 against int8")));
}

TEST(Page, AnAccuracyChartStopsAtAllRightAndOwnsUpToPartialScores) {
  model::Report report = analysis::Summarize(JetsonAndCoral("224x224x3"));
  EXPECT_THAT(Page(report), HasSubstr("All on the same labelled inputs"));
  for (model::Result& result : report.results) {
    if (!result.measurement) continue;
    result.measurement->metrics = {{"accuracy", 1}};
    result.measurement->caveats["partial_accuracy"] = "on 5 of 10 inputs";
    measure::ReadKeys(*result.measurement);
  }
  EXPECT_THAT(Section(Page(report), "models"),
              AllOf(HasSubstr(">100%</text>"), Not(HasSubstr(">101%<")),
                    HasSubstr("only part of the inputs")));
}

TEST(Page, NeverRanksWhatIsNotComparable) {
  const std::string page = Page(analysis::Summarize(JetsonAndCoral("96x96x3")));
  EXPECT_THAT(Section(page, "summary"),
              HasSubstr("no two results are comparable"));
  EXPECT_THAT(Section(page, "fairness"),
              HasSubstr("224x224x3 against 96x96x3"));
  EXPECT_THAT(page, Not(HasSubstr("2.50×")));
}

TEST(Page, GivesACommandThatAShellReadsBackAsItWas) {
  v1::RunRecord run = Race({1});
  for (const char* word : {"boardbench", "run", "--", "echo", "it's $HOME", ""})
    run.mutable_plan()->add_command(word);
  EXPECT_EQ(wording::CommandText(run.plan()),
            R"(boardbench run -- echo 'it'\''s $HOME' '')");
  EXPECT_THAT(Section(Page(analysis::Summarize(run)), "method"),
              HasSubstr("boardbench run -- echo &apos;it"));
}

TEST(HtmlTable, EscapesEveryTextAndDropsEmptyColumns) {
  page::HtmlTable table("t", {{"<"}, {"unused"}, {.text = "b", .style = "n"}});
  EXPECT_EQ(table.Html(), "");
  table.Add({{.text = "&", .hint = "\""},
             {},
             {.text = "\xff", .notes = {"", "\x1b>"}, .key = 2}});
  EXPECT_EQ(table.Html(),
            "<div class=\"scroll\"><table "
            "class=\"t\"><thead><tr><th><span>&lt;</span><th "
            "class=\"n\"><span>b</span><tbody><tr>\n"
            "<th title=\"&quot;\"><span>&amp;</span><td class=\"n\" "
            "data-key=\"2\"><span>\ufffd</span><small>\\x1b&gt;</small></"
            "table></div>");
}

TEST(Charts, StripsAreDrawnToScale) {
  const charts::Axis axis(charts::Scale::kLog, std::vector<double>{1, 100});
  EXPECT_THAT(charts::IntervalStrip(axis, {10, stats::Interval{1, 100}}, {}),
              AllOf(HasSubstr("M37 4H963"), HasSubstr("M500 1v18")));
  EXPECT_THAT(
      charts::HistogramStrip(axis, std::vector<double>{10.1, 10.1, 1e9}),
      HasSubstr("H500V1H525V20H975V10"));
  const std::vector<model::Phase> phases = {{"start", Seconds(1)},
                                            {"first", Seconds(2)}};
  EXPECT_THAT(charts::PhaseStrip(phases, Seconds(4)),
              AllOf(HasSubstr("M0 4H250"), HasSubstr("M250 4H750")));
}

TEST(Charts, TheScoreAndThePriceEachHaveTheirOwnOrder) {
  v1::RunRecord run = Race({1, 2, 4});
  run.mutable_devices(0)->set_price(400);
  run.mutable_devices(2)->set_price(50);
  const model::Report report = analysis::Summarize(run);
  const auto rows = [](const charts::Strips& strips) {
    std::vector<std::string> texts;
    texts.reserve(strips.rows.size());
    for (const charts::StripRow& row : strips.rows)
      texts.push_back(row.name + " " + row.text.substr(0, 4));
    return texts;
  };
  EXPECT_THAT(rows(charts::ScoreStrips(report, *report.fleet.score)),
              ElementsAre("a 1.00", "b 0.50", "c 0.25"));
  EXPECT_THAT(rows(charts::ValueStrips(report, *report.fleet.score)),
              ElementsAre("c 1.00", "a 0.50"));
}

TEST(Charts, APlotMarksASpanBetweenItsSizesOnALogarithmicAxis) {
  const charts::PlotSeries line{
      .points = {{{1}, {1}}, {{10}, {10}}, {{100}, {100}}, {{NAN}, {-1}}}};
  const charts::Plot plot{.panels = {{.series = {line}}},
                          .spans = {{.x = {10, 100}, .shaded = true}}};
  EXPECT_THAT(charts::Draw(plot, {}).shapes,
              AllOf(HasSubstr(R"(d="M59 182L199 103L339 24")"),
                    HasSubstr("M199 18H339V188")));
}

TEST(Charts, AxesHaveRoundTicksAndLongNamesKeepTheirEnds) {
  EXPECT_THAT(
      charts::Axis(charts::Scale::kLog, std::vector<double>{1, 1000}).Ticks(4),
      ElementsAre(1, 10, 100, 1000));
  EXPECT_THAT(
      charts::Axis(charts::Scale::kLinear, std::vector<double>{0, 60}).Ticks(4),
      ElementsAre(0, 20, 40, 60));
  EXPECT_EQ(charts::Shorten("éééééééééé-12", 52), "ééé…-12");
}

TEST(Charts, OnlyTheThrottledRoundsAreShaded) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "sum");
  for (v1::Round* round : AddOk(AddDevice(run, "a"), "sum", {1, 1})) {
    for (const int second : {0, 1}) {
      v1::Reading& reading = *round->mutable_telemetry()->add_readings();
      reading.set_at_s(50 * round->block() + second);
      reading.set_cpu_mhz(1000);
      reading.set_throttled(round->block() == 1);
    }
  }
  EXPECT_THAT(charts::TimelineChart(analysis::Summarize(run), 0).value().shapes,
              AllOf(HasSubstr(R"(class="shade hot" d="M199 18H339)"),
                    Not(HasSubstr("Power"))));
  EXPECT_FALSE(charts::TimelineChart(analysis::Summarize(Race({1})), 0));
}

TEST(Charts, ARooflineHasTheProbesLimitsAndNeedsBoth) {
  // Made-up alpha's CPU does 8 GFLOP/s, and one thread gets 10 GB/s.
  EXPECT_THAT(
      charts::RooflineChart(MakeUpReport({.devices = 1, .cases = 12}), 0, false)
          .value()
          .shapes,
      ::testing::ContainsRegex(
          R"(cpu, 1 thread: (7\.[89]|8\.[01]). GFLOP/s, (9\.[7-9].|10\.[0-3]) GB/s)"));
  EXPECT_FALSE(charts::RooflineChart(MakeUpReport({.devices = 1, .cases = 10}),
                                     0, false));
}

TEST(Selection, FollowsTheBoardsThatMatterThroughALargeFleet) {
  const model::Report report = MakeUpReport({.devices = 40, .cases = 3});
  const std::vector<size_t> all = compare::RankedThenRest(report, 0);
  std::vector<std::string> names;
  for (const size_t index : charts::Selection(report).InDepth(all))
    names.push_back(report.results[index].device);
  EXPECT_LE(names.size(), 8);
  EXPECT_THAT(names, IsSupersetOf<std::string>(
                         {"alpha-3", "beta-2",
                          report.devices[*report.fleet.baseline].name}));
  EXPECT_THAT(charts::Selection(report).Shown(all), Contains(all.front()));
}

TEST(Svg, WrappingLosesNoWordOfACaption) {
  const std::string caption =
      "Run once from cold, it takes 316 ms, 9.67× slower than cpu.";
  for (int width = 60; width < 400; ++width) {
    const std::string file =
        charts::SvgDocument({.captions = {{caption}}, .width = width}, "");
    EXPECT_THAT(file, Not(HasSubstr("…"))) << width;
  }
}

TEST(Svg, EachChartHasAFileWithASafeNameOfItsOwn) {
  const auto files = Files(
      MakeUpReport({.devices = 2, .cases = 16, .round_s = 0.1, .days = 8}));
  for (const char* name :
       {"score.svg", "value.svg", "sweep-matmul-by-n.svg",
        "accuracy-classifier-224x224x3.svg", "energy-matmul-n-256.svg",
        "intervals-matmul-cpu-n-256.svg", "distribution-matmul-cpu-n-256.svg",
        "cold-start-matmul-cpu-n-256.svg", "board-beta-1-matmul-cpu-n-256.svg",
        "roofline-alpha-1.svg", "history-matmul-cpu-n-256-on-alpha-1.svg"}) {
    EXPECT_TRUE(files.contains(name)) << name;
  }
  for (const auto& [name, contents] :
       Files(MakeUpReport({.devices = 2, .cases = 4, .hostile = true}))) {
    EXPECT_THAT(name, ::testing::MatchesRegex("[a-z][a-z0-9-]*\\.svg"));
  }
}

}  // namespace
}  // namespace boardbench

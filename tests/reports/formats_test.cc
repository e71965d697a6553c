#include "reports/render/formats.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "reports/analysis/summarize.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Render(const std::string& format, const v1::RunRecord& run) {
  return render::FindFormat(format).value()->render(analysis::Summarize(run));
}

size_t Occurrences(const std::string& text, const std::string& part) {
  return std::vector<std::string>(absl::StrSplit(text, part)).size() - 1;
}

// Two devices that work and one that is down.
v1::RunRecord FleetRun() {
  v1::RunRecord run = EmptyRun();
  for (const char* label : {"matmul threads=1", "matmul threads=all"}) {
    v1::Case& spec = AddCase(run, label, "matmul");
    (*spec.mutable_work()->mutable_rates())["gflops"] = 0.1;
    (*spec.mutable_params()->mutable_fields())["n"].set_number_value(256);
  }
  AddCase(run, "linreg");

  v1::DeviceRecord& slow = AddDevice(run, "nano");
  AddOk(slow, "matmul threads=1", Around(0.008));
  AddOk(slow, "matmul threads=all", Around(0.002));
  AddRounds(slow, "linreg", {0.777});
  Finish(slow, "linreg", v1::CASE_WRONG, "w0 is off");

  v1::DeviceRecord& fast = AddDevice(run, "xavier");
  fast.set_address("xavier.lab:7070");
  fast.add_tags("jetson");
  fast.add_events()->mutable_job_started()->mutable_facts()->set_cpus_online(8);
  AddOk(fast, "matmul threads=1", Around(0.004));
  AddOk(fast, "matmul threads=all", Around(0.002));
  for (v1::Round* round : AddOk(fast, "linreg", {0.5})) {
    (*round->mutable_metrics())["w0"] = 4.765114;
    (*round->mutable_metrics())["b"] = 2.123778;
    (*round->mutable_phases_s())["start"] = 0.25;
    (*round->mutable_phases_s())["first"] = 0.75;
    round->add_warmup_s(0.625);
    round->set_peak_memory_bytes(3 << 20);
  }
  GiveUp(AddDevice(run, "coral"), "connection refused");
  return run;
}

TEST(Formats, AnUnknownNameGetsTheNearest) {
  EXPECT_EQ(render::FindFormat("htlm").status().message(),
            "unknown format \"htlm\"; did you mean \"html\"?");
  EXPECT_THAT(std::string(render::FindFormat("pdf").status().message()),
              HasSubstr("html, json, junit, md"));
}

TEST(Formats, RenderARunWithoutDevicesOrCases) {
  v1::RunRecord no_devices = EmptyRun();
  AddCase(no_devices, "a");
  v1::RunRecord no_cases = EmptyRun();
  AddDevice(no_cases, "x");
  for (const v1::RunRecord& run : {no_devices, no_cases}) {
    for (const render::Format& format : render::Formats()) {
      if (format.is_folder()) {
        EXPECT_EQ(Render(format.name, run), "");
      } else {
        EXPECT_THAT(
            Render(format.name, run),
            HasSubstr(format.name.starts_with("csv") ? "run_id" : "run-1"));
      }
    }
    EXPECT_EQ(Json::parse(Render("json", run))["results"], Json::array());
  }
}

TEST(Formats, HostileTextStaysText) {
  const std::string hostile =
      "<script>\"'&{{{style}}}\x1b[2J\r\xff\xc2\x9b</pre>";
  v1::RunRecord run = EmptyRun();
  run.mutable_plan()->set_run_id(hostile);
  run.mutable_plan()->set_suite_name(hostile);
  run.mutable_plan()->set_suite_text(hostile);
  for (const std::string& label : {hostile, hostile + "2"}) {
    v1::Case& spec = AddCase(run, label, "g");
    (*spec.mutable_params()->mutable_fields())[hostile].set_string_value(
        hostile);
    (*spec.mutable_work()->mutable_rates())[hostile + "/s"] = 1;
  }
  for (const double time : {1, 2}) {
    v1::DeviceRecord& device = AddDevice(run, absl::StrCat(hostile, time));
    device.add_tags(hostile);
    device.add_events()->mutable_job_started()->mutable_facts()->set_cpu(
        hostile);
    AddOk(device, hostile + "2", Around(time));
    for (v1::Round* round : AddOk(device, hostile, Around(time))) {
      (*round->mutable_metrics())[hostile] = 1;
      (*round->mutable_phases_s())[hostile] = 1;
      (*round->mutable_details())[hostile] = hostile;
      round->set_verified(false);
    }
  }
  GiveUp(AddDevice(run, hostile), hostile);

  for (const render::Format& format : render::Formats()) {
    const std::string text = Render(format.name, run);
    EXPECT_EQ(text, ValidUtf8(text)) << format.name;
    EXPECT_EQ(text.find_first_of("\x1b\r"), std::string::npos) << format.name;
    EXPECT_THAT(text, Not(HasSubstr("\xc2\x9b"))) << format.name;
  }
  EXPECT_EQ(Occurrences(Render("html", run), "<script"), 1);
  EXPECT_THAT(Render("svg", run), Not(HasSubstr("<script")));
  EXPECT_THAT(Render("html", run),
              HasSubstr("&lt;script&gt;&quot;&apos;&amp;{{{style}}}"));
  EXPECT_EQ(Json::parse(Render("json", run))["results"][4]["reason"],
            ValidUtf8(hostile));
}

TEST(Json, AMeasuredResultHasItsFiguresAndRawRounds) {
  const Json json = Json::parse(Render("json", FleetRun()));
  EXPECT_EQ(json["schema"].dump(), "1");
  EXPECT_EQ(json["run_id"], "run-1");
  EXPECT_EQ(json["devices"][1], Json::parse(R"({
      "name": "xavier", "address": "xavier.lab:7070", "tags": ["jetson"],
      "facts": {"cpus_online": 8}, "agent_restarts": 0, "ailments": [],
      "checkup": {}})"));
  ASSERT_EQ(json["results"].size(), 9);
  EXPECT_EQ(json["results"][5], Json::parse(R"({
      "device": "xavier", "name": "linreg", "label": "linreg",
      "case_id": "linreg", "workload": "linreg", "backend": "cpu", "params": {},
      "status": "ok", "median_s": 0.5,
      "phases_s": {"start": 0.25, "first": 0.75}, "cold_s": 1,
      "peak_memory_bytes": 3145728, "batch": 1, "input_digest": "abc",
      "verified": true, "metrics": {"b": 2.123778, "w0": 4.765114},
      "details": {}, "board": {"marked_rounds": {}},
      "energy": {"not_measured": "the agent recorded no telemetry"},
      "rounds": [{
        "block": 0, "median_s": 0.5, "samples_s": [0.5], "warmup_s": [0.625],
        "batch": 1, "phases_s": {"start": 0.25, "first": 0.75},
        "peak_memory_bytes": 3145728, "input_digest": "abc", "verified": true,
        "metrics": {"b": 2.123778, "w0": 4.765114}, "details": {}}]})"));

  const Json& matmul = json["results"][0];
  EXPECT_EQ(matmul["params"].dump(), R"({"n":256})");
  EXPECT_EQ(matmul["metrics"]["gflops"], 12.5);
  EXPECT_NEAR(matmul["ci_low_s"].get<double>(), 0.0079, 0.00005);
  EXPECT_NEAR(matmul["ci_high_s"].get<double>(), 0.0081, 0.00005);
}

TEST(Json, AWrongResultHasAReasonAndNoFigures) {
  EXPECT_EQ(Json::parse(Render("json", FleetRun()))["results"][2],
            Json::parse(R"({
      "device": "nano", "name": "linreg", "label": "linreg",
      "case_id": "linreg", "workload": "linreg", "backend": "cpu", "params": {},
      "status": "wrong", "reason": "w0 is off"})"));
}

TEST(Json, ListsComparisonsAndWarnings) {
  const Json json = Json::parse(Render("json", FleetRun()));
  EXPECT_EQ(json["comparisons"][1], Json::parse(R"({
      "kind": "group", "device": "nano", "case_id": "matmul threads=all",
      "baseline_device": "nano", "baseline_case_id": "matmul threads=1",
      "ratio": 0.25, "ci_low": 0.25, "ci_high": 0.25, "verdict": "faster",
      "fairness": "identical_work", "differences": []})"));
  EXPECT_EQ(json["comparisons"][0]["baseline_device"], "xavier");
  ASSERT_EQ(json["warnings"].size(), 1);
  EXPECT_EQ(json["warnings"][0]["kind"], "no_interval");
  EXPECT_EQ(json["warnings"][0]["case_id"], "linreg");
}

TEST(Json, NumbersThatAreNotFiniteAreLeftOut) {
  v1::RunRecord run = EmptyRun();
  v1::Case& spec = AddCase(run, "a");
  (*spec.mutable_params()->mutable_fields())["rate"].set_number_value(NAN);
  (*spec.mutable_work()->mutable_rates())["gflops"] = INFINITY;
  v1::Round& round = *AddOk(AddDevice(run, "x"), "a", {1})[0];
  round.add_samples_s(NAN);
  round.add_warmup_s(INFINITY);
  round.set_inputs_s(NAN);
  (*round.mutable_metrics())["loss"] = INFINITY;
  (*round.mutable_phases_s())["first"] = NAN;

  const std::string text = Render("json", run);
  EXPECT_THAT(text, Not(HasSubstr("null")));
  const Json result = Json::parse(text)["results"][0];
  EXPECT_EQ(result["median_s"], 1);
  EXPECT_EQ(result["metrics"], Json::object());
  EXPECT_FALSE(result.contains("cold_s"));
}

TEST(Terminal, ShowsAFleet) {
  EXPECT_EQ(Render("text", FleetRun()),
            R"(Run run-1, suite quick: 3 cases on 3 devices
Results: 5 ok, 1 wrong, 3 unreachable.
xavier is fastest in 1 of 2 cases. xavier wins matmul threads=1: 2.00× faster than nano (95%
interval 1.87 – 2.13). First place is a tie in 1 case. xavier is fastest over 2 cases: 1.41× faster
than nano (95% interval 1.33 – 1.51).

case, device   median  95% interval       rounds          rate  against the fastest
matmul threads=1
  xavier      4.00 ms  3.94 ms – 4.06 ms       7  25.0 GFLOP/s  fastest
  nano        8.00 ms  7.88 ms – 8.12 ms       7  12.5 GFLOP/s  2.00× slower (1.87 – 2.13)
  coral                                                         unreachable
matmul threads=all
  nano        2.00 ms  1.97 ms – 2.03 ms       7  50.0 GFLOP/s  tied for fastest
  xavier      2.00 ms  1.97 ms – 2.03 ms       7  50.0 GFLOP/s  tie (0.94 – 1.07)
  coral                                                         unreachable
linreg
  xavier       500 ms  no interval             1
  nano                                                          wrong
  coral                                                         unreachable

variant             device  ratio (95% interval)        against
matmul threads=all  nano    4.00× faster (4.00 – 4.00)  threads=1
                    xavier  2.00× faster (2.00 – 2.00)

Score
place  device  speed (95% interval)  verdict
    1  xavier  1.00                  reference
    2  nano    0.71 (0.66 – 0.75)    slower
The score is the geometric mean over the 2 of 3 cases that every ranked device ran on the same
  inputs with a verified output.
Not ranked: coral, which has no verified result to compare.

Metrics of linreg
  xavier: b=2.123778 w0=4.765114

Findings (1 of 1; results.json has them all)
  xavier, linreg
    Run once from cold, it takes 1.00 s. Of that, 50% goes to start-up (500 ms, 250 ms of it in the
    start phase), and 50% to the work itself (500 ms). Once warm, the operation takes 500 ms.
    Caution: there are too few rounds for an interval.

Wrong
  w0 is off
  - nano: linreg

Unreachable
  connection refused
  - coral: all 3 cases

No interval
  An interval needs 6 rounds, and without one no winner is named. Set min_rounds to 6 or more.
  - xavier: linreg
)");
}

TEST(Terminal, GivesOneDeviceALineForEachCase) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "a");
  AddCase(run, "b");
  v1::DeviceRecord& device = AddDevice(run, "local");
  AddOk(device, "a", Around(2));
  AddOk(device, "b", Around(3e-5));
  EXPECT_EQ(Render("text", run), R"(Run run-1, suite quick: 2 cases on local
Results: 2 ok.

case   median  95% interval       rounds
a      2.00 s  1.97 s – 2.03 s         7
b     30.0 µs  29.6 µs – 30.5 µs       7
)");
}

TEST(Terminal, ColourAddsOnlyEscapeSequences) {
  const model::Report report = analysis::Summarize(FleetRun());
  const std::string coloured = text::RenderTerminal(report, /*colour=*/true);
  EXPECT_THAT(coloured, HasSubstr("\x1b[1;31mwrong\x1b[0m"));
  EXPECT_EQ(absl::StrReplaceAll(coloured, {{"\x1b[0m", ""},
                                           {"\x1b[1m", ""},
                                           {"\x1b[2m", ""},
                                           {"\x1b[33m", ""},
                                           {"\x1b[36m", ""},
                                           {"\x1b[1;31m", ""}}),
            text::RenderTerminal(report, /*colour=*/false));
}

TEST(Terminal, SaysAReasonOnceForAllThatShareItAndWrapsIt) {
  v1::RunRecord run = EmptyRun();
  for (int i = 0; i < 5; ++i) AddCase(run, absl::StrCat("case-", i));
  std::string reason = "no route";
  for (int i = 0; i < 60; ++i) reason += " retry";
  for (int i = 0; i < 9; ++i) GiveUp(AddDevice(run, absl::StrCat(i)), reason);

  const std::string text = Render("text", run);
  EXPECT_EQ(Occurrences(text, "no route"), 1);
  EXPECT_EQ(Occurrences(text, "retry"), 60);
  EXPECT_THAT(text, HasSubstr("- 0, 1, 2, 3, 4, 5 and 3 more: all 5 cases\n"));
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    EXPECT_LE(text::TextWidth(StdView(line)), 100);
  }
}

TEST(TextTable, AlignsByCodePointsWithoutTrailingSpaces) {
  const wording::WordTable table{
      .header = {"name", "time", "note"},
      .numbers = {1},
      .rows = {{{"größe"}, {"12.5 µs"}, {""}},
               {{"a heading that is longer than the table",
                 wording::TextStyle::kBold}},
               {{"a\x1b"}, {"1 s"}, {"two\nlines\n"}},
               {{"short"}}}};
  EXPECT_EQ(text::TableText(table),
            "name      time  note\n"
            "größe  12.5 µs\n"
            "a heading that is longer than the table\n"
            "a\\x1b      1 s  two lines\n"
            "short\n");
}

TEST(Html, OpensWithTheWinnersAndTheFailures) {
  const std::string page = Render("html", FleetRun());
  EXPECT_THAT(
      page.substr(0, page.find("<h2")),
      AllOf(HasSubstr("xavier wins matmul threads=1: 2.00× faster than nano"),
            HasSubstr("coral: all 3 cases"), HasSubstr("w0 is off")));
}

TEST(Html, ShowsEachMeasuredResultButNoWrongTime) {
  const std::string page = Render("html", FleetRun());
  EXPECT_THAT(page, AllOf(HasSubstr("4.00× faster"), HasSubstr("first 750 ms"),
                          HasSubstr("3.00 MiB"), HasSubstr("w0=4.765114"),
                          Not(HasSubstr("777 ms"))));
  EXPECT_EQ(Occurrences(page, R"(class="mid")"), 5);
  EXPECT_EQ(Occurrences(page, R"(class="band")"), 4);
}

}  // namespace
}  // namespace boardbench

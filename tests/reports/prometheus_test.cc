#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "reports/analysis/gate/history.h"
#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "reports/render/prometheus/exposition.h"
#include "reports/render/prometheus/samples.h"
#include "tests/reports/records.h"

namespace boardbench::prometheus {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Key;
using ::testing::Not;
using Values = std::map<std::string, double>;

// By name and labels, without "boardbench_". No series may come twice.
Values ValuesIn(const std::string& text) {
  Values values;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (line.empty() || line[0] == '#') continue;
    const size_t start = line.find('_') + 1;
    const size_t space = line.rfind(' ');
    EXPECT_TRUE(values
                    .emplace(line.substr(start, space - start),
                             std::stod(std::string(line.substr(space))))
                    .second)
        << line;
  }
  return values;
}

Values Exposed(const Exposition& exposition) {
  std::string text;
  Write(exposition, [&](std::string_view piece) { text += piece; });
  return ValuesIn(text);
}

Values Reported(const std::vector<v1::RunRecord>& runs) {
  return ValuesIn(render::FindFormat("prometheus")
                      .value()
                      ->render(analysis::Summarize(runs, {})));
}

testing::Matcher<Values> HasAll(const Values& some) {
  return IsSupersetOf(some);
}

testing::Matcher<Values> Lacks(const std::string& part) {
  return Not(Contains(Key(HasSubstr(part))));
}

// Run N started at second N. A time of 0 is a failure.
model::Series SeriesOf(const std::vector<double>& times) {
  model::Series series;
  for (const double time : times) {
    model::Observation& seen = series.observations.emplace_back();
    seen.occasion = std::make_shared<model::Occasion>(model::Occasion{
        .started_unix_s = static_cast<int64_t>(series.observations.size())});
    if (time > 0) seen.time = stats::Estimate{time};
  }
  return series;
}

ResultSample Traced(model::Series series) {
  ResultSample result;
  AddHistory(gate::TraceHistory(std::move(series)), result);
  return result;
}

// After ten runs of 1 s.
ResultSample AfterCalm(std::vector<double> times) {
  times.insert(times.begin(), 10, 1);
  return Traced(SeriesOf(times));
}

TEST(Prometheus, ABoardHasOnlyWhatItTells) {
  model::BoardNow hot{.name = "hot",
                      .availability = model::Availability::kBusy,
                      .answered_unix_s = 1'800'000'001};
  for (const auto state : {v1::Progress::RUNNING, v1::Progress::QUEUED,
                           v1::Progress::QUEUED, v1::Progress::FINISHED})
    hot.glance.add_jobs()->mutable_job()->set_state(state);
  hot.glance.mutable_reading()->set_max_temp_c(83.5);
  hot.glance.mutable_reading()->set_throttled(true);
  hot.checkup.emplace().set_busy_cpus(2);
  hot.checkup->set_desktop("gnome-shell");
  const std::vector<BoardSample> boards = {
      SampleOf(hot),
      SampleOf({.name = "mute", .availability = model::Availability::kIdle}),
      SampleOf({.name = "down",
                .availability = model::Availability::kRefused,
                .checkup = hot.checkup}),
      SampleOf({.name = "new"})};
  EXPECT_EQ(
      Exposed({.boards = boards}),
      (Values{{R"(board_up{device="hot"})", 1},
              {R"(board_state{device="hot",state="busy"})", 1},
              {R"(board_seen_timestamp_seconds{device="hot"})", 1'800'000'001},
              {R"(board_queued_jobs{device="hot"})", 2},
              {R"(board_temperature_celsius{device="hot"})", 83.5},
              {R"(board_throttled{device="hot"})", 1},
              {R"(board_serious_findings{device="hot"})", 1},
              {R"(board_up{device="mute"})", 1},
              {R"(board_state{device="mute",state="idle"})", 1},
              {R"(board_queued_jobs{device="mute"})", 0},
              {R"(board_up{device="down"})", 0},
              {R"(board_state{device="down",state="refused"})", 1},
              {R"(board_state{device="new",state="unknown"})", 1},
              {R"(left_out{kind="boards"})", 0},
              {R"(left_out{kind="nights"})", 0},
              {R"(left_out{kind="results"})", 0}}));
}

TEST(Prometheus, OfSeveralRunsTheLatestCountsAndOnlyAnOkResultHasATime) {
  v1::RunRecord early = EmptyRun();
  early.mutable_plan()->set_started_unix_s(100);
  v1::RunRecord late = EmptyRun();
  late.mutable_plan()->set_run_id("run-2");
  late.mutable_plan()->set_started_unix_s(200);
  v1::DeviceRecord& then = AddDevice(early, "nano");
  for (const char* label : {"a", "b", "c"}) {
    AddCase(early, label);
    AddOk(then, label, Around(1));
  }
  AddCase(late, "a");
  AddCase(late, "b");
  v1::DeviceRecord& now = AddDevice(late, "nano");
  AddOk(now, "a", {2});
  AddRounds(now, "b", {3});
  Finish(now, "b", v1::CASE_CANCELLED);
  GiveUp(AddDevice(late, "pi"), "no route");

  const Values values = Reported({late, early});
  EXPECT_EQ(values, Reported({early, late}));
  const auto of = [](const char* metric, const char* id) {
    return absl::StrCat("result_", metric, R"({device="nano",case=")", id,
                        R"(",case_id=")", id, "\"}");
  };
  EXPECT_THAT(values, HasAll({{of("median_seconds", "a"), 2},
                              {of("timestamp_seconds", "a"), 200},
                              {of("median_seconds", "c"), 1},
                              {of("timestamp_seconds", "c"), 100},
                              {R"(board_up{device="nano"})", 1},
                              {R"(board_up{device="pi"})", 0}}));
  EXPECT_NEAR(values.at(of("ci_low_seconds", "c")), 0.985, 0.001);
  EXPECT_THAT(values, Lacks(of("ci_low_seconds", "a")));
  EXPECT_THAT(values, Lacks(of("median_seconds", "b")));
  EXPECT_THAT(values, Lacks("temperature"));
  EXPECT_THAT(values, Lacks("throttled"));
}

TEST(Prometheus, LabelsAreEscapedAndNeverCollide) {
  const std::vector<ResultSample> results = {
      {.key = {"a\"\\\n}", "1"}, .label = "twin"},
      {.key = {"a\"\\\n}", "2"}, .label = "twin"},
      {.key = {"\xff", "3"}, .label = std::string(5000, 'x')},
      {.key = {"\xfe", "3"}, .label = std::string(5001, 'x')},
      {.key = {"b", "4"}, .label = "sort @1a2b3c4"},
      {.key = {"b", "5"}, .label = "sort @beef"}};
  const std::string name = "result_timestamp_seconds{device=";
  EXPECT_THAT(Exposed({.results = results}),
              HasAll({{name + R"("a\"\\ }",case="twin",case_id="1"})", 0},
                      {name + R"("a\"\\ }",case="twin",case_id="2"})", 0},
                      {name + "\"\uFFFD\",case=\"" + std::string(200, 'x') +
                           R"(",case_id="3"})",
                       0},
                      {name + R"("b",case="sort @commit",case_id="4"})", 0},
                      {name + R"("b",case="sort @beef",case_id="5"})", 0},
                      {R"(left_out{kind="results"})", 1}}));
}

TEST(Prometheus, WhatHasNoRoomIsCounted) {
  std::vector<ResultSample> results = {
      {.key = {"old"}, .unix_s = 1},
      {.key = {"unable"}, .status = v1::CASE_UNSUPPORTED, .unix_s = 3}};
  for (size_t i = 0; i < kMostResults; ++i)
    results.push_back({.key = {"pi", absl::StrCat(i)}, .unix_s = 2});
  EXPECT_EQ(KeepNewest(results), 2);
  EXPECT_EQ(results.front().key.device, "pi");
  EXPECT_EQ(results.back().key.device, "pi");

  std::vector<BoardSample> boards;
  for (size_t i = 0; i < kMostBoards + 3; ++i)
    boards.push_back({.device = absl::StrCat(i), .up = true});
  const Values values = Exposed({.boards = boards, .results_left_out = 2});
  EXPECT_EQ(values.size(), kMostBoards + 3);
  EXPECT_THAT(values, HasAll({{R"(left_out{kind="boards"})", 3},
                              {R"(left_out{kind="results"})", 2}}));
}

TEST(Regression, NeedsTwoSlowerRuns) {
  const ResultSample once = AfterCalm({1.5});
  ASSERT_TRUE(once.change);
  EXPECT_TRUE(once.change_is_provisional);
  EXPECT_FALSE(once.regression);

  const ResultSample twice = AfterCalm({1.5, 0, 1.5, 1.5});
  ASSERT_TRUE(twice.regression);
  EXPECT_EQ(twice.change->unix_s, 11);
  EXPECT_EQ(twice.regression->ratio, 1.5);
  EXPECT_EQ(twice.regression->unix_s, 13);
}

TEST(Regression, LastsUntilItIsTakenBack) {
  EXPECT_EQ(AfterCalm({2, 4}).regression.value().ratio, 2);
  EXPECT_EQ(AfterCalm({2, 2, 2, 3}).regression.value().ratio, 2);
  EXPECT_EQ(AfterCalm({2, 2, 2, 1.5, 1.5}).regression.value().ratio, 1.5);
  EXPECT_FALSE(AfterCalm({2, 2, 2, 1}).regression);
}

TEST(Regression, IsNoImprovementAndNoOtherWork) {
  EXPECT_FALSE(AfterCalm({0.5, 0.5, 0.5}).regression);
  const model::Series slower = SeriesOf({1, 1, 1, 1, 2, 2, 2});
  EXPECT_TRUE(Traced(slower).regression);
  model::Series more_streams = slower;
  model::Series new_version = slower;
  for (size_t i = 0; i < slower.observations.size(); ++i) {
    more_streams.observations[i].max_streams = i < 4 ? 2 : 4;
    new_version.observations[i].workload_version = i < 4 ? 1 : 2;
  }
  EXPECT_FALSE(Traced(more_streams).regression);
  EXPECT_FALSE(Traced(new_version).regression);
}

// Of 5,000 series whose runs differ by 5%, and whose last 3 are `ratio` slower.
int Regressions(size_t runs, double ratio) {
  std::mt19937 random(runs);
  std::lognormal_distribution<double> noise(0, 0.05);
  int found = 0;
  for (int series = 0; series < 5000; ++series) {
    std::vector<double> times;
    for (size_t run = 0; run < runs; ++run)
      times.push_back(noise(random) * (run + 3 < runs ? 1 : ratio));
    found += Traced(SeriesOf(times)).regression.has_value();
  }
  return found;
}

TEST(Regression, IsRareInNoiseAndFoundInAClearStep) {
#ifdef BOARDBENCH_SANITIZED
  GTEST_SKIP() << "a long simulation";
#endif
  for (const size_t runs : {8, 20, 50})
    EXPECT_LE(Regressions(runs, 1), 10) << runs;
  EXPECT_GE(Regressions(12, 2), 4950);
}

}  // namespace
}  // namespace boardbench::prometheus

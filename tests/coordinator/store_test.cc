#include "coordinator/store/store.h"

#include <string>
#include <vector>

#include "coordinator/store/retention.h"
#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "tests/reports/made_up/made_up_language.h"
#include "tests/reports/made_up/made_up_run.h"
#include "tests/reports/records.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

class StoreTest : public ::testing::Test {
 protected:
  void Put(const std::string& id, int64_t day, const std::string& label = "",
           const std::string& commit = "", const std::string& case_id = "add") {
    v1::RunRecord run = EmptyRun();
    run.mutable_plan()->set_run_id(id);
    run.mutable_plan()->set_started_unix_s(day * kDay);
    run.mutable_plan()->set_label(label);
    run.mutable_plan()->set_git_commit(commit);
    run.set_finished_unix_s(day * kDay + 1);
    AddCase(run, case_id);
    AddOk(AddDevice(run, "nano"), case_id, Around(day));
    ASSERT_OK(store_.writer().ImportRun(
        {run, [&](size_t) { return run.devices(0); }}));
  }

  std::string Find(const std::string& name) const {
    const absl::StatusOr<std::string> id = store_.index().FindRun(name);
    return id.ok() ? *id : ErrorOf(id);
  }

  static constexpr int64_t kDay = 24 * 60 * 60;
  TempDir dir_;
  store::Store store_ = store::Store::Open(dir_.path() / "results.db").value();
};

TEST_F(StoreTest, HistoryHasNoTimeOfAModelThatOtherBoardsContradict) {
  v1::RunRecord run = EmptyRun();
  run.set_finished_unix_s(1);
  const v1::Case& spec = *run.mutable_plan()->mutable_job()->add_cases() =
      MakeUpLanguageCase({}, 0, "llamacpp");
  for (const std::string name : {"odd", "one", "two"}) {
    const auto rounds = AddOk(AddDevice(run, name), spec.id(), Around(0.1));
    for (v1::Round* round : rounds) MakeUpAnswer(*round);
    MakeUpGuesses(0, name == "odd" ? 40 : 0, *rounds.front());
  }
  ASSERT_OK(store_.writer().ImportRun(
      {run, [&](size_t i) { return run.devices(static_cast<int>(i)); }}));
  ASSERT_OK_AND_ASSIGN(
      const auto series,
      store_.series().LoadSeries({{"odd", spec.id()}, {"one", spec.id()}},
                                 {.most = 1}));
  EXPECT_EQ(series[0].observations.at(0).status, v1::CASE_WRONG);
  EXPECT_FALSE(series[0].observations.at(0).time);
  EXPECT_TRUE(series[1].observations.at(0).time);
}

TEST_F(StoreTest, NamesRunsByIdPrefixLabelCommitAndAge) {
  Put("2026-a", 1, "nightly", "abcdef0123");
  Put("2026-b1", 2, "v1~2");
  Put("2026-b2", 3, "nightly", "abcdef0123");
  EXPECT_EQ(Find("2026-b1"), "2026-b1");
  EXPECT_EQ(Find("2026-a"), "2026-a");
  EXPECT_EQ(Find("latest"), "2026-b2");
  EXPECT_EQ(Find("latest~2"), "2026-a");
  EXPECT_EQ(Find("nightly"), "2026-b2");
  EXPECT_EQ(Find("nightly~1"), "2026-a");
  EXPECT_EQ(Find("v1~2"), "2026-b1");
  EXPECT_EQ(Find("abcdef0~1"), "2026-a");
  EXPECT_THAT(Find("2026-b"), HasSubstr("several runs"));
  for (const char* name : {"", "latest~3", "latest~-1", "abc", "%", "~1"})
    EXPECT_THAT(Find(name), HasSubstr("no run")) << name;
}

TEST_F(StoreTest, RunsAreFoundByLabelCommitAndCaseAPageAtATime) {
  Put("a", 5, "Nightly", "fedcba9");
  Put("b", 1, "nightly", "", "sort 100%");
  Put("c", 3, "", "fedcba9");
  Put("d", 9, "", "", "sort 100%");
  v1::RunRecord open = EmptyRun();
  open.mutable_plan()->set_run_id("open");
  AddCase(open, "sort 100%");
  ASSERT_OK(store_.writer().BeginRun(open.plan(), {{.name = "nano"}}));
  const auto found = [&](const store::RunQuery& query) {
    std::string ids;
    const auto runs = store_.index().ListRuns(query);
    for (const store::RunListing& run : runs.value()) ids += run.id + " ";
    return ids;
  };
  EXPECT_EQ(found({" NIGHT "}), "b a ");
  EXPECT_EQ(found({"fedc"}), "c a ");
  EXPECT_EQ(found({"edcb"}), "");
  EXPECT_EQ(found({"%"}), "open d b ");
  EXPECT_EQ(found({"sort nightly"}), "b ");
  EXPECT_EQ(found({.words = "sort", .before = 5, .most = 1}), "d ");
  EXPECT_EQ(found({.before = 3}), "b a ");
  ASSERT_OK_AND_ASSIGN(const auto series, store_.series().ListSeries());
  EXPECT_THAT(series, ElementsAre(Field(&model::Series::label, "add"),
                                  Field(&model::Series::label, "sort 100%")));
}

TEST_F(StoreTest, ARunThatIsPrunedWhileItIsReadIsNotTakenForAnEmptyOne) {
  Put("a", 1);
  ASSERT_OK_AND_ASSIGN(v1::RunRecord run, store_.reader().LoadOutline("a"));
  ASSERT_OK(store_.writer().DeleteRun("a"));
  EXPECT_TRUE(absl::IsNotFound(
      store_.reader().LoadEvents("a", *run.mutable_devices(0))));
  EXPECT_TRUE(absl::IsNotFound(store_.reader().ForEachOutputPiece(
      "a", "nano", [](const v1::OutputPiece&) {})));
}

TEST_F(StoreTest, ASeriesIsInOrderOfDateAndEndsWhereItIsTold) {
  for (const int day : {3, 1, 4, 2}) Put(std::to_string(day), day);
  ASSERT_OK_AND_ASSIGN(
      const std::vector<model::Series> series,
      store_.series().LoadSeries({{"nano", "add"}},
                                 {.until_unix_s = 3 * kDay, .most = 2}));
  std::vector<double> times;
  for (const model::Observation& seen : series.front().observations)
    times.push_back(seen.time->value);
  EXPECT_THAT(times, ElementsAre(2, 3));
}

TEST_F(StoreTest, ASeriesKeepsASearchsSizeAndALanguageModelsFigures) {
  v1::RunRecord run = EmptyRun();
  run.set_finished_unix_s(1);
  AddCase(run, "search");
  v1::Task& task = *AddCase(run, "chat").mutable_task();
  task.mutable_language();
  task.set_precision("Q8_0");
  task.set_model_sha256("0123456789");
  v1::DeviceRecord& device = AddDevice(run, "nano");
  for (v1::Round* round : AddOk(device, "search", Around(1))) {
    round->add_streams()->set_frames(1);
    (*round->mutable_metrics())["max_streams"] = 1;
  }
  for (v1::Round* round : AddOk(device, "chat", Around(1))) {
    round->set_peak_memory_bytes(500);
    (*round->mutable_metrics())["ttft_s"] = 2;
  }
  ASSERT_OK(
      store_.writer().ImportRun({run, [&](size_t) { return run.devices(0); }}));
  ASSERT_OK_AND_ASSIGN(
      const std::vector<model::Series> series,
      store_.series().LoadSeries({{"nano", "search"}, {"nano", "chat"}},
                                 {.most = 1}));
  EXPECT_EQ(series[0].observations[0].max_streams, 1);
  EXPECT_FALSE(series[0].observations[0].language);
  const model::LanguageObservation chat =
      series[1].observations[0].language.copy().value();
  EXPECT_EQ(chat.file, "Q8_0 01234567");
  EXPECT_EQ(chat.ttft_s->interval->high, 2);
  EXPECT_EQ(chat.memory_bytes, 500);
}

TEST_F(StoreTest, ARunIsKeptIfAnyRuleSpeaksForIt) {
  Put("oldest", 1);
  Put("labelled", 2, "v1");
  Put("old", 3);
  Put("recent", 9);
  ASSERT_OK_AND_ASSIGN(const auto runs, store_.index().ListRuns());
  const auto id = [](const char* name) {
    return Field(&store::RunListing::id, name);
  };
  const absl::Time cut = absl::FromUnixSeconds(5 * kDay);
  EXPECT_THAT(store::PlanPruning(runs, {.after = cut}).doomed,
              ElementsAre(id("old"), id("oldest")));
  EXPECT_THAT(
      store::PlanPruning(runs, {.newest = 2, .after = cut, .labelled = false})
          .doomed,
      ElementsAre(id("labelled"), id("oldest")));
}

TEST_F(StoreTest, OldRunsThatAreImportedLaterAreNotTheNewest) {
  Put("today", 9);
  Put("last-year", 1);
  Put("last-month", 2);
  ASSERT_OK_AND_ASSIGN(const auto runs, store_.index().ListRuns());
  EXPECT_THAT(store::PlanPruning(runs, {.newest = 2}).doomed,
              ElementsAre(Field(&store::RunListing::id, "last-year")));
}

TEST_F(StoreTest, PackedRoundsGiveTheSameReport) {
  // With 17 devices, a report fetches the rounds a second time.
  const MadeUp shape{.devices = 17, .cases = 2, .failures = true};
  model::LazyRun run = MakeUpLazyRun(shape);
  ASSERT_OK(store_.writer().ImportRun(run));
  std::vector<model::PackedDevice> devices;
  for (const v1::DeviceRecord& record : run.outline.devices()) {
    model::PackedDevice& device = devices.emplace_back();
    device.record = record;
    ASSERT_OK(store_.reader().LoadEvents(run.outline.plan().run_id(),
                                         device.record, &device.rounds));
  }
  const auto json = [&] {
    return render::FindFormat("json").value()->render(
        analysis::Summarize(std::vector{run}).value());
  };
  const std::string parsed = json();
  run.load_packed = [&](size_t device) { return devices[device]; };
  EXPECT_TRUE(json() == parsed);

  ASSERT_FALSE(devices[0].rounds.empty());
  devices[0].rounds.begin()->second[0] = "\xff";
  EXPECT_THAT(ErrorOf(analysis::Summarize(std::vector{run})),
              HasSubstr("is damaged"));
}

TEST(AgeTest, NeedsAUnitThatCannotBeMistaken) {
  EXPECT_EQ(store::ParseAge("90d"), Seconds(90 * 86400));
  EXPECT_EQ(store::ParseAge("2 Weeks"), Seconds(14 * 86400));
  EXPECT_EQ(store::ParseAge("1h30m"), Seconds(5400));
  EXPECT_EQ(store::ParseAge("6min"), Seconds(360));
  for (const char* text : {"6m", "6\u00a0m\u00a0", "90", "-1d", "d", "1e308y"})
    EXPECT_EQ(store::ParseAge(text), std::nullopt) << text;
}

}  // namespace
}  // namespace boardbench

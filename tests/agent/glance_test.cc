// What an agent tells those who look on.

#include <atomic>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "agent/board/heat_gauge.h"
#include "agent/queue/job_queue.h"
#include "common/stats/job_tally.h"
#include "reports/analysis/measure/tabulate.h"
#include "tests/agent/jobs.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

class GlanceTest : public ::testing::Test {
 protected:
  GlanceTest() { Restart(); }

  void Restart() { queue_ = queue::JobQueue::Open(dir_.path()).value(); }

  v1::Glance Glance() const {
    v1::Glance glance;
    queue_->feed().Glance(glance);
    return glance;
  }

  void Begin(const v1::Job& job) {
    ASSERT_OK(queue_->requests().Submit(job));
    ASSERT_TRUE(queue_->turns().Take());
    record_.Clear();
    *record_.mutable_plan()->mutable_job() = job;
    record_.add_devices()->set_name("board");
  }

  void Append(const v1::Event& event) {
    ASSERT_OK(queue_->turns().Append(event));
    *record_.mutable_devices(0)->add_events() = event;
  }

  void AppendRounds(const std::string& id, int count, int streams = 0) {
    for (int i = 0; i < count; ++i) {
      v1::Event event = RoundEvent(id, 1 + streams + 0.1 * (i * 7 % 11));
      event.mutable_round()->add_samples_s(9);
      event.mutable_round()->add_samples_s(0.5);
      for (int stream = 0; stream < streams; ++stream)
        event.mutable_round()->add_streams();
      Append(event);
    }
  }

  void EndCase(const std::string& id, v1::CaseStatus status) {
    v1::Event event;
    event.mutable_case_finished()->set_case_id(id);
    event.mutable_case_finished()->set_status(status);
    Append(event);
  }

  void ExpectAsInTheReport() {
    std::vector<v1::RunRecord> records = {record_};
    const model::Report report = measure::Tabulate(records);
    const v1::JobGlance job = Glance().jobs(0);
    ASSERT_EQ(job.cases_size(), report.results.size());
    EXPECT_EQ(job.job().cases(), report.results.size());
    for (const model::Result& result : report.results) {
      const v1::CaseGlance& one =
          job.cases(static_cast<int>(result.case_index));
      SCOPED_TRACE(one.case_id());
      EXPECT_EQ(one.status(), result.status);
      EXPECT_EQ(one.rounds(), result.rounds.size());
      ASSERT_EQ(one.has_median_s(), result.measurement.has_value());
      if (!result.measurement) continue;
      const stats::Estimate& time = result.measurement->time;
      EXPECT_EQ(one.median_s(), time.value);
      ASSERT_EQ(one.has_low_s(), time.interval.has_value());
      EXPECT_EQ(one.low_s(), time.interval.value_or(stats::Interval()).low);
      EXPECT_EQ(one.high_s(), time.interval.value_or(stats::Interval()).high);
    }
  }

  TempDir dir_;
  std::unique_ptr<queue::JobQueue> queue_;
  v1::RunRecord record_;
};

TEST_F(GlanceTest, EstimatesAreTheReportsThroughRestartsAndAfterTheEnd) {
  Begin(JobOf("j", {"ok", "few", "search", "wrong", "failed", "empty", "no"}));
  ExpectAsInTheReport();
  AppendRounds("ok", 7);
  ExpectAsInTheReport();
  AppendRounds("ok", 12);
  Append(RoundEvent("ok", 0));
  Append(RoundEvent("ok", std::numeric_limits<double>::infinity()));
  AppendRounds("few", 5);
  AppendRounds("search", 3, /*streams=*/4);
  AppendRounds("search", 8, /*streams=*/3);
  for (const char* id : {"wrong", "failed"}) AppendRounds(id, 6);
  EndCase("ok", v1::CASE_OK);
  EndCase("wrong", v1::CASE_WRONG);
  EndCase("failed", v1::CASE_FAILED);
  EndCase("empty", v1::CASE_OK);
  ExpectAsInTheReport();
  EXPECT_EQ(Glance().jobs(0).cases(0).rounds(), 19);
  EXPECT_TRUE(Glance().jobs(0).cases(0).has_low_s());

  Restart();
  ExpectAsInTheReport();
  ASSERT_OK(queue_->requests().Cancel(CancelOf("j")));
  *record_.mutable_devices(0)->add_events() =
      queue::EndOfJob(v1::CASE_CANCELLED, "");
  for (int life = 0; life < 2; ++life, Restart()) {
    EXPECT_EQ(Glance().jobs(0).job().state(), v1::Progress::FINISHED);
    ExpectAsInTheReport();
  }

  // No journal is read for it.
  std::filesystem::remove_all(dir_.path() / "jobs");
  ExpectAsInTheReport();
}

TEST_F(GlanceTest, AHugeJobIsCutShortButHasTheCaseInHand) {
  std::vector<std::string> ids(2000);
  for (size_t i = 0; i < ids.size(); ++i) ids[i] = std::to_string(i);
  v1::Job job = JobOf("j", ids);
  std::string label = "a";
  for (int i = 0; i < 200; ++i) label += "é";
  for (v1::Case& one : *job.mutable_cases()) one.set_label(label);
  Begin(job);
  job.set_id("next");
  ASSERT_OK(queue_->requests().Submit(job));
  AppendRounds("1500", 2);
  v1::Progress progress;
  progress.set_case_id("1500");
  queue_->turns().SetProgress(progress);

  v1::Glance glance;
  ASSERT_TRUE(glance.ParseFromString(Glance().SerializeAsString()));
  EXPECT_LT(glance.ByteSizeLong(), 64 << 10);
  EXPECT_EQ(glance.jobs(0).cases_size(), stats::kMostGlancedCases);
  EXPECT_EQ(glance.jobs(0).cases().rbegin()->case_id(), "1500");
  EXPECT_EQ(glance.jobs(0).cases().rbegin()->rounds(), 2);
  EXPECT_EQ(glance.jobs(1).job().cases(), 2000);
  EXPECT_TRUE(glance.jobs(1).cases().empty());
}

TEST_F(GlanceTest, OnlyTheLatestUncollectedJobsAreShown) {
  for (size_t i = 0; i <= queue::kMostGlancedEnded; ++i) {
    const std::string id = std::to_string(i);
    ASSERT_OK(queue_->requests().Submit(JobOf(id, {"a"})));
    ASSERT_OK(queue_->requests().Cancel(CancelOf(id)));
  }
  for (int life = 0; life < 2; ++life, Restart()) {
    const v1::Glance glance = Glance();
    ASSERT_EQ(glance.jobs_size(), queue::kMostGlancedEnded);
    EXPECT_EQ(glance.jobs(0).job().id(), "64");
    EXPECT_EQ(glance.jobs(queue::kMostTalliedEnded - 1).cases_size(), 1);
    EXPECT_EQ(glance.jobs(queue::kMostTalliedEnded).cases_size(), 0);
    EXPECT_EQ(glance.jobs().rbegin()->job().cases(), 1);
  }
}

TEST(HeatGaugeTest, ReadsOnlyTheTemperatureSeldomAndTellsNothingStale) {
  const TempDir root;
  root.Write("sys/class/thermal/thermal_zone0/type", "CPU-therm");
  root.Write("sys/class/thermal/thermal_zone0/temp", "61000");
  FakeClock clock;
  std::atomic<int> reads = 0;
  board::HeatGauge gauge(board::BoardFiles(
                             root.path(),
                             [&](const os::Path& file) {
                               ++reads;
                               return os::ReadFile(root.path() / file);
                             },
                             clock),
                         clock);
  const auto told = [&] {
    v1::Glance glance;
    gauge.Tell(glance);
    return glance;
  };
  gauge.Refresh();
  EXPECT_EQ(told().reading().max_temp_c(), 61);

  reads = 0;
  root.Write("sys/class/thermal/thermal_zone0/temp", "62000");
  clock.Advance(Seconds(1));
  for (int i = 0; i < 50; ++i) gauge.Refresh();
  EXPECT_EQ(told().reading().max_temp_c(), 62);
  EXPECT_EQ(reads, 1);

  clock.Advance(Seconds(11));
  EXPECT_FALSE(told().has_reading());
}

}  // namespace
}  // namespace boardbench

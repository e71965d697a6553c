// The journal, and the queue on top of it.

#include "agent/queue/job_queue.h"
#include "agent/storage/record_log.h"
#include "tests/agent/jobs.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

TEST(RecordLogTest, KeepsTheWholeRecordsWhereverItsTailIsTorn) {
  const TempDir dir;
  const os::Path path = dir.path() / "log";
  ASSERT_OK_AND_ASSIGN(storage::RecordLog log,
                       storage::RecordLog::Create(path, "head"));
  ASSERT_OK(log.Append("kept"));
  const size_t kept = std::filesystem::file_size(path);
  ASSERT_OK(log.Append("torn"));
  ASSERT_OK_AND_ASSIGN(const std::string whole, os::ReadFile(path));

  std::vector<std::string> damaged = {whole.substr(0, kept) +
                                      std::string(64, '\0')};
  for (size_t i = kept; i < whole.size(); ++i) {
    damaged.push_back(whole.substr(0, i));
    damaged.push_back(whole);
    damaged.back()[i] ^= 1;
  }
  for (const std::string& bytes : damaged) {
    ASSERT_OK_AND_ASSIGN(storage::RecordLog torn,
                         storage::RecordLog::Open(dir.Write("log", bytes)));
    ASSERT_EQ(torn.size(), 2U);
    ASSERT_OK(torn.Append("next"));
    ASSERT_OK_AND_ASSIGN(const storage::RecordLog again,
                         storage::RecordLog::Open(path));
    ASSERT_EQ(again.size(), 3U);
    EXPECT_EQ(again.Read(1).value_or(""), "kept");
    EXPECT_EQ(again.Read(2).value_or(""), "next");
  }
}

class JobQueueTest : public ::testing::Test {
 protected:
  void SetUp() override { Restart(); }

  void Restart() {
    ASSERT_OK_AND_ASSIGN(queue_, queue::JobQueue::Open(dir_.path()));
  }

  v1::FollowResponse Follow(const std::string& id, uint64_t after) {
    const auto response = queue_->feed().Follow(id, after, Seconds(0));
    EXPECT_OK(response);
    return response.value_or(v1::FollowResponse());
  }

  v1::DescribeResponse Describe() {
    v1::DescribeResponse description;
    queue_->feed().Describe(description);
    return description;
  }

  // Two rounds and the end.
  void WorkOnNextJob() {
    ASSERT_TRUE(queue_->turns().Take());
    ASSERT_OK(queue_->turns().Append(RoundEvent("a", 1)));
    ASSERT_OK(queue_->turns().Append(RoundEvent("a", 2)));
    v1::Event end;
    end.mutable_job_finished();
    ASSERT_OK(queue_->turns().Append(end));
    queue_->turns().Release(absl::OkStatus());
  }

  TempDir dir_;
  std::unique_ptr<queue::JobQueue> queue_;
};

TEST_F(JobQueueTest, SubmittingTwiceQueuesOnce) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  EXPECT_EQ(Describe().queued_jobs(), 1U);
  EXPECT_TRUE(
      absl::IsAlreadyExists(queue_->requests().Submit(JobOf("j", {"b"}))));
}

TEST_F(JobQueueTest, FollowsFromASequenceNumberEvenAfterARestart) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  WorkOnNextJob();
  const std::string epoch = Describe().epoch();
  Restart();
  const v1::FollowResponse response = Follow("j", 1);
  ASSERT_EQ(response.events_size(), 2);
  EXPECT_EQ(response.events(0).sequence(), 2U);
  EXPECT_EQ(response.events(0).epoch(), epoch);
  EXPECT_EQ(response.events(0).round().samples_s(0), 2);
  EXPECT_EQ(response.progress().state(), v1::Progress::FINISHED);
  EXPECT_TRUE(
      absl::IsOutOfRange(queue_->feed().Follow("j", 4, Seconds(0)).status()));
}

TEST_F(JobQueueTest, KeepsEventsUntilTheLastIsAcknowledgedAndThenATombstone) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  WorkOnNextJob();
  ASSERT_OK(queue_->requests().Acknowledge("j", 2));
  EXPECT_EQ(Follow("j", 0).events_size(), 3);
  ASSERT_OK(queue_->requests().Acknowledge("j", 3));
  EXPECT_TRUE(std::filesystem::is_empty(dir_.path() / "jobs"));

  Restart();
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  EXPECT_EQ(Describe().queued_jobs(), 0U);
  EXPECT_OK(queue_->requests().Acknowledge("j", 3));
  EXPECT_EQ(Follow("j", 3).progress().state(), v1::Progress::FINISHED);
}

TEST_F(JobQueueTest, ServesFirstComeFirstAcrossARestart) {
  for (const char* id : {"z", "m", "a"})
    ASSERT_OK(queue_->requests().Submit(JobOf(id, {"a"})));
  Restart();
  EXPECT_EQ(queue_->turns().Take()->job.id(), "z");
  EXPECT_EQ(Follow("a", 0).progress().jobs_ahead(), 2U);
  EXPECT_EQ(Follow("a", 0).progress().running_owner(), "owner of z");
}

TEST_F(JobQueueTest, CancellingAQueuedJobLeavesTheRunningOneAlone) {
  for (const char* id : {"first", "second"})
    ASSERT_OK(queue_->requests().Submit(JobOf(id, {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  ASSERT_OK(queue_->requests().Cancel(CancelOf("second")));
  EXPECT_FALSE(queue_->turns().interrupt().raised());
  EXPECT_EQ(Follow("second", 0).events(0).job_finished().unfinished_status(),
            v1::CASE_CANCELLED);
}

TEST_F(JobQueueTest, RefusesMalformedJobsAndAFullQueue) {
  EXPECT_TRUE(
      absl::IsInvalidArgument(queue_->requests().Submit(JobOf("../j", {"a"}))));
  EXPECT_TRUE(
      absl::IsInvalidArgument(queue_->requests().Submit(JobOf("j", {"../a"}))));
  EXPECT_TRUE(absl::IsInvalidArgument(
      queue_->requests().Submit(JobOf("j", {"a", "a"}))));
  EXPECT_TRUE(
      absl::IsNotFound(queue_->requests().Cancel(CancelOf("../j")).status()));
  for (size_t i = 0; i < queue::kMaxUnfinishedJobs; ++i) {
    ASSERT_OK(queue_->requests().Submit(JobOf(std::to_string(i), {"a"})));
  }
  EXPECT_TRUE(
      absl::IsResourceExhausted(queue_->requests().Submit(JobOf("j", {"a"}))));
}

TEST_F(JobQueueTest, ADamagedJournalCostsOnlyItsOwnJob) {
  for (const char* id : {"bad", "good"})
    ASSERT_OK(queue_->requests().Submit(JobOf(id, {"a"})));
  dir_.Write("jobs/bad.journal", "noise");
  Restart();
  EXPECT_EQ(queue_->turns().Take()->job.id(), "good");
}

}  // namespace

}  // namespace boardbench

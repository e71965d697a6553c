// What bounds a job's time, and the agent's disk.

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "agent/queue/job_queue.h"
#include "agent/rounds/admission.h"
#include "agent/storage/disk.h"
#include "agent/storage/file_cache.h"
#include "common/base/limits.h"
#include "tests/agent/jobs.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class BoundedQueueTest : public ::testing::Test {
 protected:
  void SetUp() override {
    now_.set_boot_id("first");
    now_.set_since_boot_s(500);
    now_.set_unix_s(1e9);
    Restart();
  }

  void Restart() {
    ASSERT_OK_AND_ASSIGN(
        queue_,
        queue::JobQueue::Open(dir_.path(), {.max_journal_bytes = cap_,
                                            .now = [this] { return now_; }}));
  }

  void Pass(double seconds) {
    now_.set_since_boot_s(now_.since_boot_s() + seconds);
    now_.set_unix_s(now_.unix_s() + seconds);
    queue_->upkeep().RunOnce();
  }

  void Reboot(double date_moves_s) {
    now_.set_boot_id(now_.boot_id() + "+");
    now_.set_since_boot_s(10);
    now_.set_unix_s(now_.unix_s() + date_moves_s);
    Restart();
  }

  v1::DescribeResponse Describe() const {
    v1::DescribeResponse description;
    queue_->feed().Describe(description);
    return description;
  }

  std::vector<std::string> Line() const {
    const v1::DescribeResponse description = Describe();
    std::vector<std::string> ids;
    for (const v1::QueuedJob& job : description.queue())
      ids.push_back(job.id());
    return ids;
  }

  v1::FollowResponse Follow(const std::string& id) {
    return queue_->feed().Follow(id, 0, Seconds(0)).value();
  }

  v1::JobFinished EndOf(const std::string& id) {
    const v1::FollowResponse response = Follow(id);
    return response.events().empty()
               ? v1::JobFinished()
               : response.events().rbegin()->job_finished();
  }

  static v1::Job Due(const std::string& id, double deadline_s) {
    v1::Job job = JobOf(id, {"a"});
    job.set_deadline_s(deadline_s);
    return job;
  }

  static v1::Job Reservation(const std::string& id, double length_s) {
    v1::Job job = JobOf(id, {});
    job.set_owner("ann");
    job.set_reserve_s(length_s);
    return job;
  }

  // Of about 8,000 bytes.
  static v1::Event LargeRound() {
    v1::Event event = RoundEvent("a", 1);
    event.mutable_round()->mutable_samples_s()->Resize(1000, 1);
    return event;
  }

  void Complete(const std::string& id) {
    ASSERT_OK(queue_->requests().Submit(JobOf(id, {"a"})));
    ASSERT_TRUE(queue_->turns().Take());
    ASSERT_OK(queue_->turns().Append(LargeRound()));
    ASSERT_OK(queue_->turns().Append(
        queue::EndOfJob(v1::CASE_STATUS_UNSPECIFIED, "")));
    queue_->turns().Release(absl::OkStatus());
  }

  TempDir dir_;
  v1::Moment now_;
  uint64_t cap_ = queue::kDefaultJournalBytes;
  std::unique_ptr<queue::JobQueue> queue_;
};

TEST_F(BoundedQueueTest, ADeadlineCountsTimeSpentBeforeArrivalAndInTheQueue) {
  ASSERT_OK(queue_->requests().Submit(Due("j", 100), Seconds(30)));
  Pass(69);
  EXPECT_EQ(Describe().queue(0).deadline_in_s(), 1);
  Pass(1);
  EXPECT_EQ(EndOf("j").unfinished_status(), v1::CASE_TIMEOUT);
  EXPECT_THAT(EndOf("j").reason(), HasSubstr("before the device was free"));
}

TEST_F(BoundedQueueTest, ADeadlineInterruptsTheRunningJobAndKeepsItsLastRound) {
  ASSERT_OK(queue_->requests().Submit(Due("j", 100)));
  ASSERT_TRUE(queue_->turns().Take());
  Pass(100);
  EXPECT_TRUE(queue_->turns().interrupt().raised());
  ASSERT_OK(queue_->turns().Append(RoundEvent("a", 1)));
  queue_->turns().Release(absl::OkStatus());
  EXPECT_TRUE(Follow("j").events(0).has_round());
  EXPECT_EQ(EndOf("j").unfinished_status(), v1::CASE_TIMEOUT);
}

TEST_F(BoundedQueueTest, ADeadlineHeedsTheDateOnlyAcrossARebootAndIfCredible) {
  ASSERT_OK(queue_->requests().Submit(Due("j", 1000)));
  now_.set_unix_s(now_.unix_s() + 86400);
  Pass(100);
  Restart();
  EXPECT_EQ(Describe().queue(0).deadline_in_s(), 900);
  Reboot(300);
  EXPECT_EQ(Describe().queue(0).deadline_in_s(), 600);
  Reboot(-1e9);
  EXPECT_EQ(Describe().queue(0).deadline_in_s(), 590);
  Reboot(1e9);
  EXPECT_EQ(Describe().queue(0).deadline_in_s(), 580);
}

TEST_F(BoundedQueueTest, AReservationCountsFromItsTurnAndOutlastsARestart) {
  ASSERT_OK(queue_->requests().Submit(Reservation("r", 60)));
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  Pass(1000);
  ASSERT_TRUE(queue_->turns().Take());
  queue_->turns().BeginReservation();
  Pass(20);
  EXPECT_EQ(Follow("j").progress().reserved_for_s(), 40);
  Restart();
  Pass(39);
  EXPECT_THAT(Line(), ElementsAre("r", "j"));
  Pass(1);
  EXPECT_THAT(Line(), ElementsAre("j"));
}

TEST_F(BoundedQueueTest, ReservingAgainSetsANewTimeAndKeepsThePlace) {
  ASSERT_OK(queue_->requests().Submit(Reservation("r", 60)));
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  queue_->turns().BeginReservation();
  Pass(50);
  ASSERT_OK(queue_->requests().Submit(Reservation("again", 30)));
  EXPECT_THAT(Line(), ElementsAre("r", "j"));
  EXPECT_EQ(Describe().queue(0).reserved_for_s(), 30);
}

TEST_F(BoundedQueueTest, ASelectionCancelsOnlyItsKindAndOwner) {
  ASSERT_OK(queue_->requests().Submit(Reservation("r", 60)));
  for (const char* id : {"j", "k"})
    ASSERT_OK(queue_->requests().Submit(JobOf(id, {"a"})));
  v1::CancelRequest request;
  request.mutable_selection()->set_jobs(true);
  request.mutable_selection()->set_owner("owner of k");
  ASSERT_OK(queue_->requests().Cancel(request));
  EXPECT_THAT(Line(), ElementsAre("r", "j"));
  request.mutable_selection()->clear_owner();
  ASSERT_OK(queue_->requests().Cancel(request));
  EXPECT_THAT(Line(), ElementsAre("r"));
}

TEST_F(BoundedQueueTest, AConfirmedCancelOutlastsAKillBeforeTheJobHasEnded) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  v1::CancelRequest request = CancelOf("j");
  request.set_by("ann");
  ASSERT_OK(queue_->requests().Cancel(request));
  ASSERT_OK(queue_->turns().Append(RoundEvent("a", 1)));
  Restart();
  EXPECT_TRUE(queue_->feed().Idle());
  ASSERT_EQ(Follow("j").events_size(), 2);
  EXPECT_EQ(EndOf("j").unfinished_status(), v1::CASE_CANCELLED);
  EXPECT_EQ(EndOf("j").reason(), "the run was cancelled by ann");
  ASSERT_OK(queue_->requests().Acknowledge("j", 2));
  EXPECT_TRUE(std::filesystem::is_empty(dir_.path() / "jobs"));
}

TEST_F(BoundedQueueTest, ACancelThatCannotBeRecordedIsNotConfirmed) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  const os::Path obstacle = dir_.path() / "jobs/j.end";
  ASSERT_OK(os::MakeDirectories(obstacle));
  EXPECT_THAT(ErrorOf(queue_->requests().Cancel(CancelOf("j"))),
              HasSubstr("would go on"));
  EXPECT_TRUE(queue_->turns().interrupt().raised());
  std::filesystem::remove(obstacle);
  ASSERT_OK(queue_->requests().Cancel(CancelOf("j")));
  Restart();
  EXPECT_EQ(EndOf("j").unfinished_status(), v1::CASE_CANCELLED);
}

TEST_F(BoundedQueueTest, AFullJournalRefusesNewJobsAndDropsNoResults) {
  cap_ = 20'000;
  Restart();
  for (const char* id : {"old", "newer", "newest"}) Complete(id);
  const absl::Status refused = queue_->requests().Submit(JobOf("j", {"a"}));
  EXPECT_TRUE(absl::IsResourceExhausted(refused));
  EXPECT_THAT(ErrorOf(refused), HasSubstr("`boardbench resume old`"));
  for (const char* id : {"old", "newer", "newest"})
    EXPECT_EQ(Follow(id).events_size(), 2) << id;
  ASSERT_OK(queue_->requests().Acknowledge("old", 2));
  EXPECT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
}

TEST_F(BoundedQueueTest, AQueuedJobDoesNotBeginOnAFullJournal) {
  cap_ = 20'000;
  Restart();
  Complete("old");
  Complete("newer");
  ASSERT_OK(queue_->requests().Submit(JobOf("first", {"a"})));
  ASSERT_OK(queue_->requests().Submit(JobOf("second", {"a"})));
  for (const bool begins : {true, false}) {
    ASSERT_TRUE(queue_->turns().Take());
    ASSERT_OK(queue_->turns().Append(LargeRound()));
    EXPECT_NE(queue_->turns().interrupt().raised(), begins);
    if (begins) {
      ASSERT_OK(queue_->turns().Append(
          queue::EndOfJob(v1::CASE_STATUS_UNSPECIFIED, "")));
    }
    queue_->turns().Release(absl::OkStatus());
  }
  EXPECT_THAT(EndOf("second").reason(), HasSubstr("`boardbench resume old`"));
  EXPECT_EQ(Follow("old").events_size(), 2);
}

TEST_F(BoundedQueueTest, AJobThatOnlyJustFitsBegins) {
  Complete("old");
  cap_ = file_size(dir_.path() / "jobs/old.journal");
  do {
    cap_ += 10;
    Restart();
  } while (
      absl::IsResourceExhausted(queue_->requests().Submit(JobOf("j", {"a"}))));
  ASSERT_TRUE(queue_->turns().Take());
  ASSERT_OK(queue_->turns().Append(RoundEvent("a", 1)));
  EXPECT_FALSE(queue_->turns().interrupt().raised());
}

TEST_F(BoundedQueueTest, OnlyADiscardDeletesUncollectedResults) {
  Complete("j");
  v1::CancelRequest request = CancelOf("j");
  ASSERT_OK(queue_->requests().Cancel(request));
  EXPECT_EQ(Follow("j").events_size(), 2);
  request.set_discard(true);
  ASSERT_OK(queue_->requests().Cancel(request));
  EXPECT_THAT(ErrorOf(queue_->feed().Follow("j", 0, Seconds(0))),
              HasSubstr("discarded"));
}

TEST_F(BoundedQueueTest, AStopIsOrderlyEvenIfTheAgentIsKilledDuringItsCleanup) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  ASSERT_OK(queue_->turns().Append(RoundEvent("a", 1)));
  queue_->Shutdown();
  Restart();
  EXPECT_TRUE(
      queue_->turns().Take().value_or(queue::Turn()).outages.at(0).orderly());
}

// Its runner may have had the same signal, which must not look like a crash.
TEST_F(BoundedQueueTest, AStopInterruptsTheRoundBeforeItWaitsForTheDisk) {
  bool stopping = false;
  bool interrupted_first = false;
  const auto now = [&] {
    if (stopping) interrupted_first = queue_->turns().interrupt().raised();
    return now_;
  };
  ASSERT_OK_AND_ASSIGN(queue_,
                       queue::JobQueue::Open(dir_.path(), {.now = now}));
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  stopping = true;
  queue_->Shutdown();
  EXPECT_TRUE(interrupted_first);
}

TEST_F(BoundedQueueTest, AJobThatFillsTheJournalAloneFailsAndKeepsItsRounds) {
  cap_ = 20'000;
  Restart();
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  for (int round = 0; round < 3; ++round) {
    EXPECT_FALSE(queue_->turns().interrupt().raised());
    ASSERT_OK(queue_->turns().Append(LargeRound()));
  }
  EXPECT_TRUE(queue_->turns().interrupt().raised());
  queue_->turns().Release(absl::OkStatus());
  EXPECT_EQ(Follow("j").events_size(), 4);
  EXPECT_THAT(EndOf("j").reason(), HasSubstr("--max-journal"));
}

TEST_F(BoundedQueueTest, TheNumberOfATornEventIsNotUsedAgain) {
  ASSERT_OK(queue_->requests().Submit(JobOf("j", {"a"})));
  ASSERT_TRUE(queue_->turns().Take());
  for (const double sample : {1, 2})
    ASSERT_OK(queue_->turns().Append(RoundEvent("a", sample)));
  const os::Path journal = dir_.path() / "jobs/j.journal";
  std::filesystem::resize_file(journal, file_size(journal) - 3);
  Restart();
  ASSERT_TRUE(queue_->turns().Take());
  ASSERT_OK(queue_->turns().Append(RoundEvent("a", 3)));
  const v1::FollowResponse response = Follow("j");
  ASSERT_EQ(response.events_size(), 3);
  EXPECT_EQ(response.events(0).round().samples_s(0), 1);
  EXPECT_EQ(response.events(1).kind_case(), v1::Event::KIND_NOT_SET);
  EXPECT_EQ(response.events(2).round().samples_s(0), 3);
}

TEST(JobTimeLimitTest, AllowsForSetupAndCleanup) {
  v1::Job job = JobOf("j", {"a"});
  v1::Case& job_case = *job.mutable_cases(0);
  job_case.mutable_settings()->set_timeout_s(7);
  const Seconds plain = JobTimeLimit(job);
  for (const char* role : {"setup", "cleanup"})
    (*job_case.mutable_params()->mutable_fields())[role];
  EXPECT_EQ(JobTimeLimit(job) - plain, Seconds(7 + 60));
}

TEST(AdmissionTest, AFilesNameCannotLeaveItsFolder) {
  const auto check = [](const std::string& name) {
    v1::Job job = JobOf("j", {"a"});
    (*job.mutable_cases(0)->mutable_files())[name];
    return rounds::CheckJob(job);
  };
  for (const char* name : {"data", "sub/train.py", "..data", "a..b"})
    EXPECT_OK(check(name));
  for (const char* name : {"", "..", "../x", "a/../../x", "/x", "a/.."})
    EXPECT_TRUE(absl::IsInvalidArgument(check(name))) << name;
  EXPECT_TRUE(absl::IsInvalidArgument(check(std::string("..\0x", 4))));
}

TEST(AdmissionTest, EachLimitAdmitsItsValueAndRefusesTheNext) {
  const auto nested = [](int depth) {
    v1::Job job = JobOf("j", {"a"});
    google::protobuf::Value* value =
        &(*job.mutable_cases(0)->mutable_params()->mutable_fields())["p"];
    for (int i = 0; i < depth; ++i)
      value = value->mutable_list_value()->add_values();
    return job;
  };
  EXPECT_OK(rounds::CheckJob(nested(rounds::kMaxNesting)));
  EXPECT_THAT(ErrorOf(rounds::CheckJob(nested(rounds::kMaxNesting + 1))),
              HasSubstr("nest"));

  std::vector<std::string> ids(kMaxCases);
  for (size_t i = 0; i < ids.size(); ++i) ids[i] = std::to_string(i);
  EXPECT_OK(rounds::CheckJob(JobOf("j", ids)));
  ids.emplace_back("more");
  EXPECT_THAT(ErrorOf(rounds::CheckJob(JobOf("j", ids))),
              HasSubstr("10000 cases"));

  v1::Job job = JobOf("j", {"a"});
  job.mutable_cases(0)->mutable_settings()->set_max_rounds(kMaxRounds);
  EXPECT_OK(rounds::CheckJob(job));
  job.set_deadline_s(std::numeric_limits<double>::quiet_NaN());
  EXPECT_THAT(ErrorOf(rounds::CheckJob(job)), HasSubstr("deadline"));
  job.clear_deadline_s();
  job.mutable_cases(0)->mutable_settings()->set_max_rounds(kMaxRounds + 1);
  EXPECT_THAT(ErrorOf(rounds::CheckJob(job)), HasSubstr("out of range"));
}

class FileCacheTest : public ::testing::Test {
 protected:
  static constexpr size_t kSize = 8192;

  void SetUp() override { Restart(); }

  void Restart() {
    ASSERT_OK_AND_ASSIGN(
        cache_, storage::FileCache::Open(
                    dir_.path(), {.max_bytes = 2 * kSize,
                                  .grows = grows_,
                                  .in_use = [this] { return in_use_; }}));
  }

  static v1::FileRef Ref(char letter) {
    v1::FileRef file;
    file.set_sha256(pki::Sha256Of(std::string(kSize, letter)));
    file.set_size_bytes(kSize);
    return file;
  }

  absl::Status Send(const v1::FileRef& file, const std::string& bytes,
                    uint64_t offset = 0) {
    ASSIGN_OR_RETURN(storage::Upload upload, cache_->BeginUpload(file, offset));
    RETURN_IF_ERROR(upload.Append(bytes));
    return upload.Finish();
  }

  absl::Status Send(char letter) {
    return Send(Ref(letter), std::string(kSize, letter));
  }

  TempDir dir_;
  std::set<std::string> in_use_;
  bool grows_ = false;
  std::unique_ptr<storage::FileCache> cache_;
};

TEST_F(FileCacheTest, AnUploadGoesOnWhereItBrokeEvenAfterARestart) {
  EXPECT_TRUE(absl::IsAborted(Send(Ref('a'), std::string(100, 'a'))));
  Restart();
  EXPECT_FALSE(cache_->Has(Ref('a')));
  EXPECT_EQ(cache_->ReceivedBytes(Ref('a')), 100U);
  EXPECT_TRUE(absl::IsAborted(Send(Ref('a'), "a", 101)));
  EXPECT_OK(Send(Ref('a'), std::string(kSize - 100, 'a'), 100));
  EXPECT_TRUE(cache_->Has(Ref('a')));
}

TEST_F(FileCacheTest, AWrongStartOrTooManyBytesLeaveNothing) {
  EXPECT_FALSE(Send(Ref('a'), "x").ok());
  EXPECT_TRUE(absl::IsDataLoss(Send(Ref('a'), std::string(kSize - 1, 'a'), 1)));
  EXPECT_TRUE(absl::IsDataLoss(Send(Ref('a'), std::string(kSize + 1, 'a'))));
  EXPECT_TRUE(std::filesystem::is_empty(dir_.path()));
}

TEST_F(FileCacheTest, TwoUploadsOfOneFileBothSucceed) {
  const std::string half(kSize / 2, 'a');
  ASSERT_OK_AND_ASSIGN(storage::Upload slow, cache_->BeginUpload(Ref('a'), 0));
  ASSERT_OK(slow.Append(half));
  EXPECT_OK(Send('a'));
  ASSERT_OK(slow.Append(half));
  EXPECT_OK(slow.Finish());
  EXPECT_TRUE(cache_->Offer(Ref('a')));
}

TEST_F(FileCacheTest, ADamagedFileIsMissing) {
  ASSERT_OK(Send('a'));
  dir_.Write(Ref('a').sha256(), std::string(kSize - 1, 'a') + "b");
  EXPECT_FALSE(cache_->Has(Ref('a')));
  EXPECT_OK(Send('a'));
  EXPECT_TRUE(cache_->Has(Ref('a')));
}

TEST_F(FileCacheTest, OnlyFilesThatNoJobNeedsMakeRoom) {
  ASSERT_OK(Send('a'));
  ASSERT_OK(Send('b'));
  in_use_ = {Ref('a').sha256(), Ref('b').sha256()};
  EXPECT_THAT(ErrorOf(Send('c')), HasSubstr("--max-file-cache"));
  in_use_ = {Ref('a').sha256()};
  ASSERT_OK(Send('c'));
  EXPECT_TRUE(cache_->Has(Ref('a')));
  EXPECT_FALSE(cache_->Has(Ref('b')));
}

TEST_F(FileCacheTest, FilesThatWouldPushEachOtherOutAreRefusedTogether) {
  ASSERT_OK(Send('a'));
  const std::map<std::string, uint64_t> job = {{Ref('b').sha256(), kSize},
                                               {Ref('c').sha256(), kSize}};
  EXPECT_OK(cache_->room().Check(job));
  in_use_ = {Ref('a').sha256()};
  EXPECT_THAT(ErrorOf(cache_->room().Check(job)),
              HasSubstr("that queued jobs need"));
  EXPECT_OK(cache_->room().Check(
      {{Ref('a').sha256(), kSize}, {Ref('b').sha256(), kSize}}));
}

TEST_F(FileCacheTest, ACapThatNobodySetGrowsForAJobAndStillHolds) {
  grows_ = true;
  Restart();
  std::map<std::string, uint64_t> job;
  for (const char letter : {'a', 'b', 'c'}) job[Ref(letter).sha256()] = kSize;
  ASSERT_OK(cache_->room().Check(job));
  for (const char letter : {'a', 'b', 'c', 'd', 'e'}) ASSERT_OK(Send(letter));
  Restart();
  EXPECT_EQ(os::ListFolder(dir_.path()).size(), 5U);
  ASSERT_OK(Send('f'));
  EXPECT_EQ(os::ListFolder(dir_.path()).size(), 5U);
}

TEST_F(FileCacheTest, ADigestIsNoPathAndAHugeFileIsRefusedBeforeItsBytes) {
  v1::FileRef file = Ref('a');
  file.set_size_bytes(kMaxFileBytes + 1);
  EXPECT_THAT(ErrorOf(cache_->BeginUpload(file, 0)), HasSubstr("at most 512"));
  file.set_size_bytes(1);
  file.set_sha256("../" + file.sha256().substr(3));
  EXPECT_TRUE(absl::IsInvalidArgument(cache_->BeginUpload(file, 0).status()));
  EXPECT_FALSE(cache_->Offer(file));
}

TEST(TrimFolderTest, DeletesWhatWasUsedLongestAgo) {
  const TempDir dir;
  time_t used = 1000;
  for (const char* name : {"c", "a", "b"}) {
    const timespec times[] = {{used, 0}, {used, 0}};
    utimensat(AT_FDCWD, dir.Write(name, "x").c_str(), times, 0);
    ++used;
  }
  storage::TrimFolder(dir.path(), 8192);
  EXPECT_FALSE(os::Exists(dir.path() / "c"));
  EXPECT_TRUE(os::Exists(dir.path() / "a") && os::Exists(dir.path() / "b"));
}

}  // namespace

}  // namespace boardbench

// Dispatching against scripted agents, on a clock that only polling moves.

#include <sys/resource.h>

#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "coordinator/dispatch/dispatcher.h"
#include "coordinator/lab/run_lock.h"
#include "tests/coordinator/scripted_agent.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

v1::CaseStatus GivenUpAs(const v1::DeviceRecord& device) {
  return device.given_up().unfinished_status();
}

class DispatchTest : public ::testing::Test,
                     public remote::Network,
                     public console::Screen {
 protected:
  DispatchTest() {
    plan_.job.set_id("run");
    v1::Case& job_case = *plan_.job.add_cases();
    job_case.set_id("c");
    job_case.set_label("slow");
    job_case.mutable_settings()->set_budget_s(5);
    job_case.mutable_settings()->set_min_rounds(6);
    job_case.mutable_settings()->set_max_rounds(1000);
  }

  std::unique_ptr<remote::AgentClient> Connect(
      const fleet::Device& device) override {
    return ConnectTo(agents_[device.name], clock_, due_);
  }
  void Poll(Seconds patience) override {
    clock_.Advance(patience);
    while (!script_.empty() && script_.begin()->first <= Now()) {
      script_.extract(script_.begin()).mapped()();
    }
    for (const auto& action : std::exchange(due_, {})) action();
  }

  size_t live_rows() const override { return 0; }
  void Print(const console::ScreenLine& line) override {
    lines_.push_back(line.text);
  }
  void Draw(const std::vector<console::ScreenLine>& /*block*/) override {
    ADD_FAILURE() << "no terminal";
  }

  double Now() const { return SecondsSinceBoot(clock_.Now()); }

  void GiveCase(const v1::FileRef& file) {
    (*plan_.job.mutable_cases(0)->mutable_files())["data"] = file;
  }

  absl::Status Follow(const v1::RunRecord* past) {
    dispatch::ProgressDisplay display(plan_.job, devices_, *this, clock_);
    return dispatch::Dispatch(
        {.plan = plan_,
         .devices = devices_,
         .rules = rules_,
         .stop_requests = [this] { return stop_requests_; },
         .past = past},
        *this, store_, display, clock_, random_);
  }

  void Begin() {
    v1::RunPlan run;
    run.set_run_id("run");
    EXPECT_OK(store_.writer().BeginRun(run, devices_));
  }

  v1::RunRecord Stored() const {
    v1::RunRecord record = store_.reader().LoadOutline("run").value();
    for (v1::DeviceRecord& device : *record.mutable_devices())
      EXPECT_OK(store_.reader().LoadEvents("run", device));
    return record;
  }

  v1::RunRecord Run() {
    Begin();
    EXPECT_OK(Follow(nullptr));
    return Stored();
  }

  v1::RunRecord Resume() {
    const v1::RunRecord past = store_.reader().LoadOutline("run").value();
    EXPECT_OK(Follow(&past));
    return Stored();
  }

  TempDir dir_;
  store::Store store_ = store::Store::Open(dir_.path() / "results.db").value();
  FakeClock clock_;
  std::mt19937 random_;
  plan::Plan plan_;
  std::vector<fleet::Device> devices_ = {{.name = "a"}, {.name = "b"}};
  dispatch::SessionRules rules_{.reconnect_for = Seconds(30),
                                .spent = [this] { return Seconds(Now()); }};
  std::map<std::string, ScriptedAgent> agents_;
  std::map<double, std::function<void()>> script_;
  DueCalls due_;
  std::vector<std::string> lines_;
  int stop_requests_ = 0;
};

TEST_F(DispatchTest, ADeviceThatIsDownHoldsUpNoOther) {
  agents_["a"].down = true;
  const v1::RunRecord record = Run();
  EXPECT_EQ(record.devices(0).given_up().unfinished_status(),
            v1::CASE_UNREACHABLE);
  EXPECT_EQ(record.devices(1).events_size(), 10);
  EXPECT_EQ(agents_["b"].acknowledged, 10U);
  EXPECT_LT(Now(), 11);
}

TEST_F(DispatchTest, AfterABrokenLinkEveryEventIsStoredOnce) {
  script_[3.5] = [&] { agents_["a"].down = true; };
  script_[20] = [&] { agents_["a"].down = false; };
  const v1::DeviceRecord device = Run().devices(0);
  ASSERT_EQ(device.events_size(), 10);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(device.events(i).sequence(), i + 1U);
  EXPECT_FALSE(device.has_given_up());
  EXPECT_LT(agents_["a"].connections, 12) << "attempts must back off";
}

TEST_F(DispatchTest, ASilentAgentIsGivenUpAndItsRoundsAreKept) {
  script_[3.5] = [&] { agents_["a"].silent = true; };
  const v1::DeviceRecord device = Run().devices(0);
  EXPECT_EQ(device.events_size(), 3);
  EXPECT_THAT(device.given_up().reason(), HasSubstr("not back within 30 s"));
  EXPECT_THAT(lines_, Contains("a: lost the link; trying again for 30 s"));
  EXPECT_NEAR(Now(), 3 + 20 + 30, 1);
}

TEST_F(DispatchTest, AnAgentThatLostItsJournalIsNotGivenTheJobAgain) {
  script_[3.5] = [&] { agents_["a"].down = true; };
  script_[5] = [&] { agents_["a"] = {.epoch = "second"}; };
  EXPECT_THAT(Run().devices(0).given_up().reason(),
              HasSubstr("lost its journal"));
}

TEST_F(DispatchTest, ADeviceThatComesBackWhileOthersMeasureJoinsTheRun) {
  agents_["a"].down = true;
  agents_["b"].last_sequence = 100;
  script_[80] = [&] { agents_["a"].down = false; };
  const v1::DeviceRecord device = Run().devices(0);
  EXPECT_FALSE(device.has_given_up());
  EXPECT_EQ(device.events_size(), 10);
  EXPECT_THAT(
      lines_,
      Contains("a: no answer; trying again while other devices measure"));
}

TEST_F(DispatchTest, ALongRoundWithHeartbeatsIsNoSilence) {
  plan_.job.mutable_cases(0)->mutable_settings()->set_timeout_s(600);
  script_[3.5] = [&] { agents_["a"].stuck.emplace(); };
  script_[500] = [&] { agents_["a"].stuck.reset(); };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
  EXPECT_EQ(agents_["a"].connections, 1);
}

TEST_F(DispatchTest, AnOutageDoesNotCountAgainstTheJobsTimeLimit) {
  rules_.reconnect_for = Seconds(600);
  script_[3.5] = [&] {
    agents_["a"].down = true;
    agents_["a"].stuck.emplace();
  };
  script_[100] = [&] { agents_["a"].down = false; };
  script_[110] = [&] { agents_["a"].stuck.reset(); };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
}

TEST_F(DispatchTest, ACoordinatorThatSleptGivesItsDevicesTheirPatienceAnew) {
  script_[3.5] = [&] { agents_["a"].down = true; };
  script_[12] = [&] { clock_.Advance(Seconds(3600)); };
  script_[3630] = [&] { agents_["a"].down = false; };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
}

TEST_F(DispatchTest, TheCoordinatorsOwnStallIsNotChargedToAnAgent) {
  script_[3.5] = [&] { agents_["a"].stuck.emplace(); };
  script_[5] = [&] { clock_.Advance(Seconds(3600)); };
  script_[3607] = [&] { agents_["a"].stuck.reset(); };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
}

TEST_F(DispatchTest, ACleanupMayOutlastTheBudgetAndTheDeadline) {
  plan_.job.set_deadline_s(4);
  (*plan_.job.mutable_cases(0)->mutable_params()->mutable_fields())["cleanup"]
      .set_string_value("slow");
  script_[3.5] = [&] { agents_["a"].stuck.emplace(); };
  script_[60] = [&] { agents_["a"].stuck.reset(); };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
}

TEST_F(DispatchTest, AnUploadToAHungDiskEnds) {
  GiveCase(cases::AddContent("bytes", plan_.files));
  agents_["a"].disk_hangs = true;
  // The coordinator's own sleep is no stall.
  script_[20] = [&] { clock_.Advance(Seconds(3600)); };
  script_[3900] = [&] { EXPECT_EQ(agents_["a"].connections, 1); };
  const v1::RunRecord record = Run();
  EXPECT_THAT(record.devices(0).given_up().reason(),
              HasSubstr("stopped taking a file"));
  EXPECT_EQ(record.devices(1).events_size(), 10);
}

TEST_F(DispatchTest, AFullDiskOnTheDeviceIsWaitedOutOrElseReported) {
  const absl::Status full = absl::ResourceExhaustedError("the disk is full");
  script_[3.5] = [&] {
    agents_["a"].stream_fault = agents_["b"].stream_fault = full;
  };
  script_[20] = [&] { agents_["a"].stream_fault = absl::OkStatus(); };
  const v1::RunRecord record = Run();
  EXPECT_EQ(record.devices(0).events_size(), 10);
  EXPECT_EQ(GivenUpAs(record.devices(1)), v1::CASE_FAILED);
  EXPECT_EQ(record.devices(1).given_up().reason(), "the disk is full");
}

TEST_F(DispatchTest, WhatTheStoreRefusedIsNotAcknowledged) {
  Begin();
  agents_["a"].last_sequence = 100;
  script_[9.5] = [&] { EXPECT_OK(store_.writer().DeleteRun("run")); };
  EXPECT_FALSE(Follow(nullptr).ok());
  EXPECT_EQ(agents_["a"].acknowledged, 0U);
  EXPECT_EQ(agents_["b"].acknowledged, 0U);
}

TEST_F(DispatchTest, ShowsThePlaceInTheQueueAndWhoseJobRuns) {
  v1::Progress& progress = agents_["a"].stuck.emplace();
  progress.set_state(v1::Progress::QUEUED);
  progress.set_jobs_ahead(2);
  progress.set_running_owner("first@desk");
  script_[100] = [&] {
    progress.set_jobs_ahead(1);
    progress.set_running_owner("second@desk");
    progress.set_reserved_for_s(120);
  };
  script_[200] = [&] { agents_["a"].stuck.reset(); };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
  std::erase_if(lines_, [](auto& line) { return !line.starts_with("a: q"); });
  EXPECT_THAT(
      lines_,
      ElementsAre(
          "a: queued behind 2 jobs; now running for first@desk",
          "a: queued behind 1 job; reserved by second@desk for another 2 min"));
}

TEST_F(DispatchTest, ADetachedRunLeavesAtOnceAndIsCollectedLater) {
  rules_.detach = true;
  EXPECT_EQ(Run().devices(0).events_size(), 0);
  EXPECT_LT(Now(), 1);
  rules_.detach = false;
  clock_.Advance(Seconds(3600));
  EXPECT_EQ(Resume().devices(0).events_size(), 10);
  EXPECT_EQ(agents_["a"].submissions, 1);
  EXPECT_EQ(agents_["a"].acknowledged, 10U);
}

TEST_F(DispatchTest, ResumingGoesOnFromWhatIsStoredAndSubmitsWhatIsMissing) {
  agents_["b"].down = true;
  script_[3.5] = [&] { agents_["a"].down = true; };
  EXPECT_EQ(Run().devices(0).events_size(), 3);
  agents_["a"].down = agents_["b"].down = false;
  const v1::RunRecord record = Resume();
  for (const v1::DeviceRecord& device : record.devices()) {
    EXPECT_EQ(device.events_size(), 10);
    EXPECT_FALSE(device.has_given_up());
    EXPECT_EQ(agents_[device.name()].submissions, 1);
  }
}

TEST_F(DispatchTest, ResumingACancelledRunCancelsWhatHadNotHeard) {
  agents_["a"].last_sequence = 1000;
  agents_["a"].obeys_cancel = true;
  script_[2.5] = [&] { agents_["a"].down = true; };
  script_[3.5] = [&] { stop_requests_ = 1; };
  Run();
  ASSERT_FALSE(agents_["a"].cancelled);
  agents_["a"].down = false;
  stop_requests_ = 0;
  const v1::DeviceRecord device = Resume().devices(0);
  EXPECT_EQ(device.events().rbegin()->job_finished().unfinished_status(),
            v1::CASE_CANCELLED);
}

TEST_F(DispatchTest, TheDeadlineCountsFromTheRunsStartAndBoundsTheRetries) {
  plan_.job.set_deadline_s(20);
  rules_.first_contact_for = rules_.reconnect_for = Seconds(3600);
  for (unsigned seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    random_.seed(seed);
    const double start = Now();
    rules_.spent = [&] { return Seconds(Now() - start); };
    agents_["a"] = agents_["b"] = {.down = true};
    script_[start + 4] = [&] { agents_["a"].down = false; };
    EXPECT_EQ(GivenUpAs(Run().devices(1)), v1::CASE_UNREACHABLE);
    const double submitted = agents_["a"].submitted_at_s.value_or(0);
    // An attempt may fall on the very moment that the device is back.
    EXPECT_GE(submitted, start + 4);
    EXPECT_EQ(agents_["a"].spent_at_submission, Seconds(submitted - start));
    EXPECT_NEAR(Now() - start, 20, 1);
    ASSERT_OK(store_.writer().DeleteRun("run"));
  }
}

TEST_F(DispatchTest, NoJobIsSubmittedAfterTheDeadline) {
  plan_.job.set_deadline_s(20);
  agents_["a"].down = true;
  Run();
  agents_["a"].down = false;
  clock_.Advance(Seconds(60));
  EXPECT_EQ(GivenUpAs(Resume().devices(0)), v1::CASE_TIMEOUT);
  EXPECT_EQ(agents_["a"].submissions, 0);
}

TEST_F(DispatchTest, WaitsLittleForAnAgentThatMissesTheDeadline) {
  plan_.job.set_deadline_s(5.5);
  agents_["b"].stuck.emplace().set_state(v1::Progress::QUEUED);
  const v1::RunRecord record = Run();
  EXPECT_FALSE(agents_["b"].cancelled);
  EXPECT_EQ(GivenUpAs(record.devices(1)), v1::CASE_TIMEOUT);
  EXPECT_NEAR(Now(), 5.5 + 30, 1);
}

TEST_F(DispatchTest, AnUploadGoesOnWhereItBrokeOffForAsLongAsItGains) {
  const std::string content = std::string(500, 'x') + std::string(500, 'y');
  GiveCase(cases::AddContent(content, plan_.files));
  rules_.reconnect_for = Seconds(1);
  agents_["a"].upload_lasts = 10;
  agents_["b"] = {.keeps_parts = false, .upload_lasts = 10};
  const v1::RunRecord record = Run();
  EXPECT_EQ(agents_["a"].file, content);
  EXPECT_EQ(agents_["a"].upload_offsets.size(), 100U);
  EXPECT_EQ(record.devices(0).events_size(), 10);
  EXPECT_THAT(agents_["b"].upload_offsets, ::testing::Each(0));
  EXPECT_EQ(GivenUpAs(record.devices(1)), v1::CASE_UNREACHABLE);
}

TEST_F(DispatchTest, ALongUploadSaysHowFarItIsButSeldom) {
  GiveCase(cases::AddContent(std::string(40'000, 'x'), plan_.files));
  devices_.pop_back();
  agents_["a"].bytes_a_poll = 100;
  EXPECT_EQ(Run().devices(0).events_size(), 10);
  std::erase_if(lines_, [](const std::string& line) {
    return !line.starts_with("a: sending");
  });
  EXPECT_THAT(lines_,
              ElementsAre("a: sending a file of 39.1 KiB",
                          HasSubstr(": 37% at 1000 B/s, about 25 s left"),
                          HasSubstr(": 75% at 1000 B/s")));
}

TEST_F(DispatchTest, ARefusedUploadIsSentAgainButNotForEver) {
  GiveCase(cases::AddFile(dir_.Write("model", "weights"), plan_.files).value());
  agents_["a"].damaged_uploads = 2;
  agents_["b"].damaged_uploads = 1000;
  const v1::RunRecord record = Run();
  EXPECT_EQ(record.devices(0).events_size(), 10);
  EXPECT_THAT(record.devices(1).given_up().reason(),
              HasSubstr("model has changed since the run began"));
}

TEST_F(DispatchTest, AFileThatCannotBeReadFailsOnlyTheDevicesThatLackIt) {
  const os::Path path = dir_.Write("model", "weights");
  GiveCase(cases::AddFile(path, plan_.files).value());
  std::filesystem::remove(path);
  agents_["b"].file = "weights";
  const v1::RunRecord record = Run();
  EXPECT_THAT(record.devices(0).given_up().reason(),
              HasSubstr("cannot open " + path.string()));
  EXPECT_EQ(record.devices(1).events_size(), 10);
}

TEST_F(DispatchTest, DevicesBeyondTheLimitOnOpenFilesWaitTheirTurn) {
  for (int i = 0; i < 40; ++i) devices_.push_back({.name = absl::StrCat(i)});
  rlimit files{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &files), 0);
  const absl::Cleanup restore = [files] { setrlimit(RLIMIT_NOFILE, &files); };
  files.rlim_cur = 64;
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &files), 0);
  int connected = 0;
  script_[5] = [&] {
    for (const auto& [name, agent] : agents_)
      connected += agent.open_connections;
  };
  const v1::RunRecord record = Run();
  for (const v1::DeviceRecord& device : record.devices())
    EXPECT_EQ(device.events_size(), 10);
  EXPECT_EQ(connected, 16);
  EXPECT_THAT(lines_, Contains(HasSubstr("allows 16 devices at a time")));
}

TEST_F(DispatchTest, FewHandshakesRunAtOnceAndMuteDevicesHoldUpNoneForLong) {
  for (int i = 0; i < 40; ++i) {
    devices_.push_back({.name = absl::StrCat(i)});
    agents_[devices_.back().name].mute = true;
  }
  int begun = 0;
  script_[0.5] = [&] {
    for (const auto& [name, agent] : agents_) begun += agent.connections;
  };
  script_[15] = [&] { stop_requests_ = 2; };
  EXPECT_EQ(Run().devices(0).events_size(), 10);
  EXPECT_EQ(begun, 32);
  EXPECT_LT(agents_["a"].submitted_at_s, 1.5);
}

TEST_F(DispatchTest, ReconnectsAfterAMassOutageArePacedAndTakeTurns) {
  for (int i = 0; i < 98; ++i) devices_.push_back({.name = absl::StrCat(i)});
  int begun = 0;
  script_[3.5] = [&] {
    for (auto& [name, agent] : agents_) {
      agent.down = agent.mute = true;
      agent.connections = 0;
    }
  };
  script_[4.5] = [&] {
    for (const auto& [name, agent] : agents_) begun += agent.connections;
    agents_["b"].down = agents_["b"].mute = false;
  };
  script_[12] = [&] {
    for (const auto& [name, agent] : agents_)
      EXPECT_EQ(agent.connections, 1) << name;
    stop_requests_ = 2;
  };
  Run();
  EXPECT_EQ(begun, 32);
}

struct Nonsense {
  const char* complaint;
  void (*commit)(v1::Event&);
};

constexpr Nonsense kNonsense[] = {
    {"an event of another job", [](v1::Event& e) { e.set_job_id("other"); }},
    {"from another journal", [](v1::Event& e) { e.set_epoch("other"); }},
    {"event 3 where 4 was due", [](v1::Event& e) { e.set_sequence(3); }},
    {"nan for samples_s",
     [](v1::Event& e) { e.mutable_round()->add_samples_s(NAN); }},
    {"-1 for samples_s",
     [](v1::Event& e) { e.mutable_round()->add_samples_s(-1); }},
    {"a sample that took no time",
     [](v1::Event& e) { e.mutable_round()->add_samples_s(0); }},
    {"a round with no samples",
     [](v1::Event& e) { e.mutable_round()->clear_samples_s(); }},
    {"-2 for phases_s",
     [](v1::Event& e) { (*e.mutable_round()->mutable_phases_s())["x"] = -2; }},
    {"inf for metrics",
     [](v1::Event& e) {
       (*e.mutable_round()->mutable_metrics())["x"] = INFINITY;
     }},
    {"power figures without their times",
     [](v1::Event& e) {
       e.mutable_round()->mutable_telemetry()->mutable_sensor()->add_watts(1);
     }},
    {"a case that is not the job's",
     [](v1::Event& e) { e.mutable_round()->set_case_id("d"); }},
    {"a file that nobody asked for",
     [](v1::Event& e) { e.mutable_output()->set_case_id("c"); }},
    {"a file whose name leaves its folder",
     [](v1::Event& e) {
       e.mutable_case_finished()->set_case_id("c");
       e.mutable_case_finished()->set_status(v1::CASE_OK);
       e.mutable_case_finished()->add_outputs()->set_name("a/../../b");
     }},
    {"end with no known status",
     [](v1::Event& e) {
       e.mutable_case_finished()->set_case_id("c");
       e.mutable_case_finished()->set_status(v1::CASE_RUNNING);
     }},
    {"block 0 out of turn",
     [](v1::Event& e) { e.mutable_round()->set_block(0); }},
    {"more than 1 MiB",
     [](v1::Event& e) {
       e.mutable_round()->mutable_boot_id()->resize(1 << 20);
     }},
    {"no known status",
     [](v1::Event& e) { e.mutable_case_finished()->set_case_id("c"); }},
    {"the job's end before that of its cases",
     [](v1::Event& e) { e.mutable_job_finished(); }},
};

TEST_F(DispatchTest, NonsenseFailsItsDeviceAloneAndIsNotStored) {
  devices_.resize(1);
  for (const Nonsense& nonsense : kNonsense) {
    devices_.push_back({.name = nonsense.complaint});
    agents_[nonsense.complaint].tamper = [&](v1::Event& event) {
      if (event.sequence() == 4) nonsense.commit(event);
    };
  }
  const v1::RunRecord record = Run();
  for (const v1::DeviceRecord& device : record.devices()) {
    const bool sound = device.name() == "a";
    EXPECT_EQ(device.events_size(), sound ? 10 : 3) << device.name();
    EXPECT_EQ(agents_[device.name()].cancelled, !sound) << device.name();
    if (sound) continue;
    EXPECT_EQ(GivenUpAs(device), v1::CASE_FAILED);
    EXPECT_THAT(device.given_up().reason(), HasSubstr(device.name()));
  }
}

TEST_F(DispatchTest, AFastDevicesRatesAreNotTakenForTimes) {
  agents_["a"].tamper = [](v1::Event& event) {
    if (event.sequence() != 4) return;
    v1::Profile& profile = *event.mutable_round()->mutable_profile();
    (*profile.mutable_peak_flops_per_s())["int8"] = 2e15;
    profile.set_bytes_per_s(3e12);
  };
  const v1::DeviceRecord device = Run().devices(0);
  ASSERT_EQ(device.events_size(), 10);
  EXPECT_EQ(device.events(3).round().profile().bytes_per_s(), 3e12);
}

TEST_F(DispatchTest, ARoundRedoneAfterARestartIsStoredOnce) {
  agents_["a"].tamper = [](v1::Event& event) {
    if (event.sequence() == 4) event.mutable_job_started();
    if (event.sequence() > 4 && event.has_round())
      event.mutable_round()->set_block(event.sequence() - 4);
  };
  const v1::DeviceRecord device = Run().devices(0);
  std::vector<uint32_t> blocks;
  for (const v1::Event& event : device.events()) {
    if (event.has_round()) blocks.push_back(event.round().block());
  }
  EXPECT_THAT(blocks, ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_FALSE(device.has_given_up());
}

TEST_F(DispatchTest, EveryKindOfEndlessStreamEnds) {
  plan_.job.mutable_cases(0)->mutable_settings()->set_max_rounds(20);
  agents_["more rounds than"].last_sequence = UINT64_MAX;
  agents_["events about no case"] = {
      .last_sequence = UINT64_MAX,
      .tamper = [](v1::Event& event) { event.mutable_job_started(); },
      .submitted_at_s = -1e6};
  agents_["an endless stream"].floods = true;
  agents_["no result in 35 s"].stuck.emplace();
  devices_.clear();
  for (const auto& [name, agent] : agents_) devices_.push_back({.name = name});
  const v1::RunRecord record = Run();
  for (const v1::DeviceRecord& device : record.devices()) {
    EXPECT_THAT(device.given_up().reason(), HasSubstr(device.name()));
    EXPECT_TRUE(agents_[device.name()].cancelled) << device.name();
  }
}

TEST_F(DispatchTest, CancellingDoesNotWaitLongForAnAgentThatIgnoresIt) {
  agents_["a"].last_sequence = 1000;
  agents_["b"].last_sequence = 4;
  script_[2.5] = [&] { stop_requests_ = 1; };
  const v1::RunRecord record = Run();
  EXPECT_TRUE(agents_["a"].cancelled);
  EXPECT_EQ(record.devices(0).given_up().unfinished_status(),
            v1::CASE_CANCELLED);
  EXPECT_FALSE(record.devices(1).has_given_up());
  EXPECT_LT(Now(), 9);
}

TEST_F(DispatchTest, AnnouncesWhenMinRoundsOutlastTheBudget) {
  Run();
  EXPECT_THAT(lines_, Contains("a: slow needs about 1 min for its 6 rounds, "
                               "more than its budget of 5 s"));
}

TEST(RunLockTest, OneCoordinatorFollowsARunUntilItLetsGo) {
  const TempDir lab;
  {
    ASSERT_OK_AND_ASSIGN(const lab::RunLock lock,
                         lab::RunLock::Take(lab.path(), "one"));
    EXPECT_FALSE(lock.CancelRequested());
    EXPECT_THAT(ErrorOf(lab::RunLock::Take(lab.path(), "one")),
                HasSubstr("another boardbench is following run one"));
    EXPECT_OK(lab::RunLock::Take(lab.path(), "two"));
  }
  EXPECT_OK(lab::RunLock::Take(lab.path(), "one"));
}

}  // namespace

}  // namespace boardbench

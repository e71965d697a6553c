// Dispatching against scripted agents, on a clock that only polling moves.

#include <deque>
#include <map>

#include "coordinator/dispatch/dispatcher.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

// Its job makes one event a second, whether or not anybody listens.
struct ScriptedAgent {
  v1::Event EventNumber(uint64_t sequence) const {
    v1::Event event;
    event.set_epoch(epoch);
    event.set_job_id(job_id);
    event.set_sequence(sequence);
    if (sequence == last_sequence) {
      event.mutable_job_finished()->set_unfinished_status(v1::CASE_TIMEOUT);
    } else {
      event.mutable_round()->set_case_id("c");
      event.mutable_round()->set_block(sequence - 1);
      event.mutable_round()->set_charged_s(10);
      event.mutable_round()->add_samples_s(1);
    }
    return event;
  }

  uint64_t last_sequence = 10;
  std::string epoch = "first";
  std::string job_id = "run";
  // A silent agent keeps its connections open, and one that is down does not.
  bool silent = false;
  bool down = false;
  bool cancelled = false;
  uint64_t acknowledged = 0;
  int connections = 0;
};

class ScriptedClient final : public AgentClient {
 public:
  ScriptedClient(ScriptedAgent& agent, const Clock& clock,
                 std::deque<std::function<void()>>& due)
      : agent_(agent), clock_(clock), due_(due) {}
  ~ScriptedClient() override { *alive_ = false; }

  void Describe(bool /*with_checkup*/,
                Reply<v1::DescribeResponse> reply) override {
    Later([=, this] {
      if (agent_.down) return reply(absl::UnavailableError("refused"));
      if (agent_.silent) return reply(absl::DeadlineExceededError("no answer"));
      v1::DescribeResponse response;
      response.set_epoch(agent_.epoch);
      reply(response);
    });
  }
  void FindMissingFiles(
      const v1::FindMissingFilesRequest& /*request*/,
      Reply<v1::FindMissingFilesResponse> /*reply*/) override {
    ADD_FAILURE() << "the job has no files";
  }
  void UploadFile(const v1::FileRef& /*file*/, const PlanFile& /*content*/,
                  uint64_t /*offset*/, Done /*done*/) override {
    ADD_FAILURE() << "the job has no files";
  }
  void Submit(const v1::Job& /*job*/, Seconds /*spent*/, Done done) override {
    Succeed(done);
  }
  void Follow(const std::string& job_id, uint64_t after,
              std::function<void(const v1::FollowResponse&)> receive,
              Done done) override {
    Later([=, this] {
      if (agent_.down) return done(absl::UnavailableError("reset"));
      if (after == agent_.last_sequence) return done(absl::OkStatus());
      const bool ready =
          !agent_.silent && SecondsSinceBoot(clock_.Now()) > after + 1;
      Follow(job_id, after + (ready ? 1 : 0), receive, done);
      v1::FollowResponse response;
      *response.add_events() = agent_.EventNumber(after + 1);
      if (ready) receive(response);
    });
  }
  void Acknowledge(const std::string& /*job_id*/, uint64_t sequence,
                   Done done) override {
    agent_.acknowledged = sequence;
    Succeed(done);
  }
  void Cancel(const v1::CancelRequest& /*request*/,
              Reply<v1::CancelResponse> reply) override {
    agent_.cancelled = true;
    Later([reply] { reply(v1::CancelResponse()); });
  }

 private:
  void Later(const std::function<void()>& action) {
    due_.emplace_back([alive = alive_, action] {
      if (*alive) action();
    });
  }
  void Succeed(const Done& done) {
    Later([done] { done(absl::OkStatus()); });
  }

  ScriptedAgent& agent_;
  const Clock& clock_;
  std::deque<std::function<void()>>& due_;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

class DispatchTest : public ::testing::Test, public Network, public Screen {
 protected:
  std::unique_ptr<AgentClient> Connect(const Device& device) override {
    ++agents_[device.name].connections;
    return std::make_unique<ScriptedClient>(agents_[device.name], clock_, due_);
  }
  void Poll(Seconds patience) override {
    clock_.Advance(patience);
    while (!script_.empty() && script_.begin()->first <= Now()) {
      script_.extract(script_.begin()).mapped()();
    }
    for (const auto& action : std::exchange(due_, {})) action();
  }

  size_t live_rows() const override { return 0; }
  void Print(const ScreenLine& line) override { lines_.push_back(line.text); }
  void Draw(const std::vector<ScreenLine>& /*block*/) override {
    ADD_FAILURE() << "no terminal";
  }

  double Now() const { return SecondsSinceBoot(clock_.Now()); }

  // On the devices "a" and "b".
  v1::RunRecord Run() {
    Plan plan;
    plan.job.set_id("run");
    v1::Case& job_case = *plan.job.add_cases();
    job_case.set_id("c");
    job_case.set_label("slow");
    job_case.mutable_settings()->set_budget_s(5);
    job_case.mutable_settings()->set_min_rounds(6);
    job_case.mutable_settings()->set_max_rounds(1000);
    v1::RunPlan run;
    run.set_run_id("run");
    const std::vector<Device> devices = {{.name = "a"}, {.name = "b"}};
    Store store = Store::Open(dir_.path() / "results.db").value();
    EXPECT_OK(store.BeginRun(run, devices));
    ProgressDisplay display(plan.job, devices, *this, clock_);
    EXPECT_OK(Dispatch({.plan = plan,
                        .devices = devices,
                        .rules = {.reconnect_for = Seconds(30)},
                        .stop_requests = [this] { return stop_requests_; }},
                       *this, store, display, clock_));
    return store.LoadRun("run").value();
  }

  TempDir dir_;
  FakeClock clock_;
  std::map<std::string, ScriptedAgent> agents_;
  std::map<double, std::function<void()>> script_;
  std::deque<std::function<void()>> due_;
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
  EXPECT_NEAR(Now(), 3 + 20 + 30, 1);
}

TEST_F(DispatchTest, AnAgentThatLostItsJournalIsNotGivenTheJobAgain) {
  script_[3.5] = [&] { agents_["a"].down = true; };
  script_[5] = [&] { agents_["a"] = {.epoch = "second"}; };
  EXPECT_THAT(Run().devices(0).given_up().reason(),
              HasSubstr("lost its journal"));
}

TEST_F(DispatchTest, AnotherJobsEventFailsThatDeviceAlone) {
  script_[3.5] = [&] { agents_["a"].job_id = "other"; };
  const v1::RunRecord record = Run();
  EXPECT_EQ(record.devices(0).given_up().unfinished_status(), v1::CASE_FAILED);
  EXPECT_EQ(record.devices(0).events_size(), 3);
  EXPECT_EQ(record.devices(1).events_size(), 10);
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

}  // namespace

}  // namespace boardbench

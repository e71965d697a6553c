// Sampling, the course of a round, and the runner as the agent meets it.
#include <cmath>
#include <functional>

#include "common/os/resources.h"
#include "tests/workloads/support.h"
#include "workloads/backends/cpu/backend.h"
#include "workloads/catalog/dataset_file.h"
#include "workloads/runner/round.h"
#include "workloads/runner/sampler.h"

namespace boardbench {
namespace {

using Report = v1::RoundReport;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;
using testing::UnorderedElementsAre;

v1::Sampling Plan() {
  v1::Sampling plan;
  plan.set_target_s(0.1);
  plan.set_max_s(2);
  plan.set_min_samples(5);
  plan.set_max_samples(1000);
  plan.set_batch_s(0.001);
  return plan;
}

class Sampler : public testing::Test {
 protected:
  // `cost(i)` is the seconds that the i-th operation takes.
  runner::Samples Take(const std::function<double(uint64_t)>& cost) {
    const auto run = [&](uint64_t count) {
      while (count-- > 0) clock_.Advance(Seconds(cost(operations_++)));
      return absl::OkStatus();
    };
    return runner::TakeSamples(plan_, clock_, run).value();
  }
  runner::Samples Take(double cost) {
    return Take([cost](uint64_t) { return cost; });
  }

  v1::Sampling plan_ = Plan();
  FakeClock clock_;
  uint64_t operations_ = 0;
};

TEST(LongSampling, KeepsItsBeginningWhenTheBoardSpeedsUpLater) {
  FakeClock clock;
  v1::Sampling plan;
  plan.set_target_s(600);
  plan.set_max_s(660);
  plan.set_max_samples(4000);
  plan.set_batch_s(0.6);
  const auto run = [&](uint64_t count) {
    clock.Advance(Seconds(SecondsSinceBoot(clock.Now()) < 540 ? 1 : 0.25) *
                  count);
    return absl::OkStatus();
  };
  ASSERT_OK_AND_ASSIGN(const runner::Samples samples,
                       runner::TakeSamples(plan, clock, run));
  EXPECT_EQ(samples.times.size(), 540 + 240);
}

TEST_F(Sampler, StopsAtTheTargetTimeAndWastesNoOperation) {
  const runner::Samples samples = Take(0x1p-6);
  EXPECT_EQ(samples.batch, 1);
  EXPECT_EQ(samples.times, std::vector(7, Seconds(0x1p-6)));
  EXPECT_EQ(operations_, 7);
}

TEST_F(Sampler, GoesPastTheTargetForItsLeastSamples) {
  EXPECT_EQ(Take(0.25).times.size(), 5);
}

TEST_F(Sampler, RunsAVerySlowOperationOnce) {
  EXPECT_EQ(Take(30).times, std::vector{Seconds(30)});
  EXPECT_EQ(operations_, 1);
}

TEST_F(Sampler, StopsAtItsMostSamples) {
  plan_.set_max_samples(3);
  EXPECT_EQ(Take(0.002).times.size(), 3);
}

TEST_F(Sampler, BatchesShortWorkAndReportsTimePerOperation) {
  const runner::Samples samples = Take(0x1p-16);
  EXPECT_NEAR(samples.batch * 0x1p-16, 0.0012, 0.0001);
  for (const Seconds time : samples.times)
    EXPECT_NEAR(time.count(), 0x1p-16, 1e-9);
  // The first sample follows the one that was too short.
  EXPECT_NEAR(SecondsSinceBoot(samples.started_at), 0x1p-16, 1e-9);
}

TEST_F(Sampler, IsNotMisledByColdOrInterruptedFirstRuns) {
  const runner::Samples samples =
      Take([](uint64_t i) { return i < 4 ? 0.005 : 1e-5; });
  EXPECT_GE(samples.batch, 100);
  EXPECT_LT(samples.times.front(), Seconds(1.1e-5));
}

TEST_F(Sampler, KeepsWarmUpAndOutliersInOrder) {
  plan_.set_max_samples(4);
  const std::vector<double> costs = {0x1p-5, 0x1p-7, 0x1p-2, 0x1p-8};
  const runner::Samples samples = Take([&](uint64_t i) { return costs.at(i); });
  EXPECT_EQ(samples.times, std::vector<Seconds>(costs.begin(), costs.end()));
}

TEST_F(Sampler, EndsEvenIfTheClockStandsStill) {
  const auto samples = runner::TakeSamples(
      plan_, clock_, [](uint64_t) { return absl::OkStatus(); });
  EXPECT_EQ(samples.value().times.size(), plan_.max_samples());
}

// The CPU back end on a clock that only it moves, with faults on demand.
class ScriptedBackend final : public backends::Backend {
 public:
  enum Fault {
    kNone,
    kCorruptsAfterFirstRun,
    kBreaksAfterFirstRun,
    kIdlesAfterFirstRun
  };

  ScriptedBackend(FakeClock& clock, Fault fault)
      : clock_(clock), fault_(fault) {}

  absl::Status Init(const catalog::Params& params) override {
    clock_.Advance(Seconds(1));
    return cpu_->Init(params);
  }
  absl::Status Prepare(const std::string& workload,
                       const problem::Problem& problem,
                       backends::Phases& phases) override {
    phases.Time("upload", [&] { return clock_.Advance(Seconds(2)), true; });
    return cpu_->Prepare(workload, problem, phases);
  }
  absl::Status Run(uint64_t count) override {
    clock_.Advance(Seconds(runs_++ == 0 ? 3 : 0.5));
    if (fault_ == kBreaksAfterFirstRun && runs_ > 1) {
      return absl::InternalError("the device fell off");
    }
    return cpu_->Run(fault_ == kIdlesAfterFirstRun && runs_ > 1 ? 0 : count);
  }
  absl::Status SpoilOutput() override { return cpu_->SpoilOutput(); }
  absl::StatusOr<backends::BackendResult> Finish(
      backends::Phases& phases) override {
    backends::BackendResult result = cpu_->Finish(phases).value();
    output_.assign(result.output.begin(), result.output.end());
    if (fault_ == kCorruptsAfterFirstRun && runs_ > 1) output_[0] += 0.01;
    result.output = output_;
    return result;
  }

 private:
  FakeClock& clock_;
  const Fault fault_;
  const std::unique_ptr<Backend> cpu_ = cpu::MakeCpuBackend("/");
  int runs_ = 0;
  std::vector<float> output_;
};

Report ScriptedRound(const Case& one, ScriptedBackend::Fault fault) {
  FakeClock clock;
  v1::RoundRequest request = RequestFor(one);
  *request.mutable_sampling() = Plan();
  const auto make = [&] {
    return std::make_unique<ScriptedBackend>(clock, fault);
  };
  return runner::RunRound(request, {{"cpu", make}}, clock);
}

TEST(Round, TimesEachPhaseApartFromTheSamples) {
  const Report report = ScriptedRound(SmallCases()[0], ScriptedBackend::kNone);
  EXPECT_EQ(report.outcome(), Report::VERIFIED);
  EXPECT_THAT(report.phases_s(),
              UnorderedElementsAre(Pair("init", 1), Pair("upload", 2),
                                   Pair("setup", 0), Pair("first", 3)));
  EXPECT_EQ(report.sampling_at_s(), 6);
  EXPECT_THAT(report.samples_s(), testing::ElementsAre(0.5, 0.5, 0.5, 0.5));
}

TEST(Round, IsWrongWhenTheTimedWorkIsCorrupted) {
  for (const Case& one : SmallCases()) {
    const Report report =
        ScriptedRound(one, ScriptedBackend::kCorruptsAfterFirstRun);
    EXPECT_EQ(report.outcome(), Report::WRONG) << one.workload;
    EXPECT_THAT(report.reason(), HasSubstr("but should be"));
  }
}

TEST(Round, IsWrongWhenOnlyTheFirstRunDidAnyWork) {
  for (const Case& one : SmallCases()) {
    EXPECT_EQ(
        ScriptedRound(one, ScriptedBackend::kIdlesAfterFirstRun).outcome(),
        Report::WRONG)
        << one.workload;
  }
}

TEST(Round, FailsWithTheBackEndsReason) {
  const Report report =
      ScriptedRound(SmallCases()[0], ScriptedBackend::kBreaksAfterFirstRun);
  EXPECT_EQ(report.outcome(), Report::FAILED);
  EXPECT_EQ(report.reason(), "the device fell off");
  EXPECT_EQ(report.samples_s_size(), 0);
}

TEST(Runner, ReportsAWholeRoundOfEveryWorkload) {
  for (const Case& one : SmallCases()) {
    SCOPED_TRACE(one.workload);
    v1::RoundRequest request = RequestFor(one);
    *request.mutable_sampling() = Plan();
    request.mutable_sampling()->set_max_samples(5);
    request.mutable_sampling()->set_max_s(1e6);
    const double before = SecondsSinceBoot(MonotonicClock().Now());
    const Report report = AskRunner(request);
    ASSERT_EQ(report.outcome(), Report::VERIFIED) << report.reason();
    EXPECT_GT(report.started_at_s(), before);
    EXPECT_GT(report.sampling_at_s(), report.started_at_s());
    EXPECT_LT(report.sampling_at_s(), SecondsSinceBoot(MonotonicClock().Now()));
    EXPECT_THAT(report.phases_s(),
                UnorderedElementsAre(Key("init"), Key("setup"), Key("first")));
    EXPECT_GT(report.inputs_s(), 0);
    EXPECT_EQ(report.samples_s_size(), 5);
    EXPECT_THAT(report.samples_s(), testing::Each(testing::Gt(0)));
    EXPECT_EQ(report.input_digest(), DigestOf(*ProblemFor(one)));
    EXPECT_EQ(report.details().at("isa"),
              cpu::IsaName(cpu::SupportedIsas().back()));
    EXPECT_EQ(report.details().at("threads"), "1");
  }
}

TEST(Runner, RunByHandSaysWhatItIs) {
  const std::string runner = std::string("'") + kRunner + "'";
  const Finished bare = Converse(runner + " 2>&1 3<&-");
  EXPECT_EQ(bare.exit_code, 2);
  EXPECT_THAT(bare.output, HasSubstr("use `boardbench run`"));
  EXPECT_THAT(
      Converse(runner + " --version").output,
      testing::MatchesRegex("boardbench-runner [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

void ExpectEnd(const Report& report, Report::Outcome outcome,
               const std::string& reason) {
  EXPECT_EQ(report.outcome(), outcome);
  EXPECT_THAT(report.reason(), HasSubstr(reason));
}

TEST(Runner, FailsABadRequestWithItsCause) {
  ExpectEnd(AskRunner("not JSON \xff\n"), Report::FAILED,
            "cannot read its request");
  ExpectEnd(AskRunner(RequestFor({"matmull"})), Report::FAILED,
            "did you mean \"matmul\"");
  ExpectEnd(AskRunner(RequestFor({"matmul", {{"n", -1}}})), Report::FAILED,
            "n = -1 is not valid");
}

TEST(Runner, UsesAllThreadsButCallsMoreUnsupported) {
  const int usable = os::UsableCpus("/");
  v1::RoundRequest request =
      RequestFor({"matmul", {{"n", 8}, {"threads", usable + 1}}});
  ExpectEnd(AskRunner(request), Report::UNSUPPORTED,
            "threads = " + std::to_string(usable + 1) +
                ", but the agent may use only " + std::to_string(usable));
  SetText(request, "threads", "all");
  EXPECT_EQ(AskRunner(request).details().at("threads"), std::to_string(usable));
}

TEST(Runner, FailsCleanlyWhenMemoryIsRefused) {
  if (kSanitized) GTEST_SKIP() << "the sanitizers need a huge address space";
  for (const Case& one : {Case{"vector_add", {{"n", 1e12}}},
                          {"matmul", {{"n", 1e6}}},
                          {"linreg", {{"rows", 1e10}, {"features", 1e5}}},
                          {"mlp_kfold", {{"width", 1e6}}}}) {
    ExpectEnd(AskRunner(RequestFor(one), "ulimit -v 1000000;"), Report::FAILED,
              "out of memory: the case needs about");
  }
}

TEST(Runner, FailsTrainingThatDiverges) {
  const Report report =
      AskRunner(RequestFor({"linreg", {{"learning_rate", 1e30}}}));
  ExpectEnd(report, Report::FAILED, "diverged");
  EXPECT_EQ(report.metrics_size(), 0);
}

v1::RoundRequest WithTable(const Case& one, const catalog::Dataset& table,
                           const TempDir& folder) {
  v1::RoundRequest request = RequestFor(one);
  SetText(request, "data", "mine.csv");
  (*request.mutable_files())["data"] =
      folder.Write("table", catalog::EncodeDataset(table));
  return request;
}

TEST(Runner, TrainsOnTheTableThatItIsSent) {
  const TempDir folder;
  const catalog::Dataset table = {
      .features = 1, .x = {-1, 0, 1}, .y = {-1, 1, 3}};
  const Report report =
      AskRunner(WithTable({"linreg", {{"rows", 3}}}, table, folder));
  EXPECT_THAT(report.metrics(),
              testing::IsSupersetOf({Pair("w0", DoubleNear(2, 1e-3)),
                                     Pair("b", DoubleNear(1, 1e-3))}));
  v1::RoundRequest request = WithTable({"linreg"}, table, folder);
  ExpectEnd(AskRunner(request), Report::FAILED, "has 3 rows and 1 feature");
  request.clear_files();
  ExpectEnd(AskRunner(request), Report::FAILED,
            "did not come with the request");
}

TEST(Runner, ComputesAReferenceOnceAndAgainIfItIsDamagedOrStale) {
  const TempDir cache;
  const auto computes = [&](double steps) {
    v1::RoundRequest request = RequestFor({"linreg", {{"steps", steps}}});
    request.set_cache_dir(cache.path());
    const Report report = AskRunner(request);
    EXPECT_EQ(report.outcome(), Report::VERIFIED) << report.reason();
    return report.has_reference_s();
  };
  EXPECT_TRUE(computes(100));
  EXPECT_FALSE(computes(100));
  const os::Path file =
      std::filesystem::directory_iterator(cache.path())->path();
  std::string damaged = os::ReadFile(file).value();
  damaged[20] ^= 1;
  cache.Write(file, damaged);
  EXPECT_TRUE(computes(100));
  EXPECT_TRUE(computes(200));
}

TEST(Catalog, MemoryNeedCoversThePeakWithoutDoublingIt) {
  if (kSanitized) GTEST_SKIP() << "the sanitizers add memory of their own";
  const TempDir folder;
  const catalog::Dataset table = {.features = 3,
                                  .x = std::vector<double>(3'300'000, 1),
                                  .y = std::vector<double>(1'100'000, 2)};
  for (const v1::RoundRequest& request :
       {RequestFor({"vector_add"}), RequestFor({"bandwidth", {{"n", 5e6}}}),
        RequestFor({"peak_flops", {{"n", 5e6}, {"steps", 1}}}),
        RequestFor({"matmul", {{"n", 1500}}}),
        RequestFor({"linreg", {{"rows", 2e6}, {"steps", 2}}}),
        WithTable({"linreg", {{"rows", 1.1e6}, {"features", 3}, {"steps", 4}}},
                  table, folder),
        RequestFor(
            {"mlp_kfold", {{"rows", 4}, {"width", 600}, {"epochs", 1}}})}) {
    const double need =
        catalog::FindWorkload(request.workload())
            .value()
            ->memory_bytes(catalog::Params(Completed(request)), 1);
    const Report report = AskRunner(request);
    EXPECT_EQ(report.outcome(), Report::VERIFIED) << report.reason();
    EXPECT_LE(report.peak_memory_bytes(), need) << request.DebugString();
    EXPECT_GE(report.peak_memory_bytes(), need / 2) << request.DebugString();
  }
}

TEST(Catalog, CountsWorkForRates) {
  const auto rate = [](const Case& one, const std::string& name) {
    const auto* spec = catalog::FindWorkload(one.workload).value();
    return spec->work(catalog::Params(Completed(RequestFor(one))))
        .rates()
        .at(name);
  };
  EXPECT_DOUBLE_EQ(rate({"matmul", {{"n", 1e6}}}, "gflops"), 2e9);
  EXPECT_DOUBLE_EQ(rate({"peak_flops", {{"n", 1e6}, {"steps", 500}}}, "gflops"),
                   1);
  EXPECT_DOUBLE_EQ(rate({"vector_add"}, "gb_per_s"), 0.048);
  EXPECT_DOUBLE_EQ(rate({"bandwidth", {{"n", 1e12}}}, "gb_per_s"), 12000);
}

}  // namespace
}  // namespace boardbench

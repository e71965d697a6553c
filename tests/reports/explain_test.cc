// The figures here are made up, so that each answer can be worked out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "reports/analysis/measure/work.h"
#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "tests/reports/records.h"
#include "workloads/catalog/catalog.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

struct Measured {
  double time_s = 0;
  double flops = 0;
  double bytes = 0;
  std::map<std::string, double> counters;
  std::map<std::string, double> phases;
  double inputs_s = 0;
  // Of the rounds about their median, up and down by turns.
  double spread = 0;
  std::map<std::string, std::string> details;
  uint64_t batch = 1;
};

class ExplainTest : public ::testing::Test {
 protected:
  ExplainTest() { Device("nano"); }

  void Device(const std::string& name) {
    device_ = &AddDevice(run_, name);
    auto* started = device_->add_events()->mutable_job_started();
    started->mutable_facts()->set_cpus_usable(4);
  }

  // From a label such as "matmul cuda n=16 mode=resident".
  v1::Case& Case(const std::string& label) {
    for (v1::Case& spec :
         *run_.mutable_plan()->mutable_job()->mutable_cases()) {
      if (spec.id() == label) return spec;
    }
    const std::vector<std::string> words = absl::StrSplit(label, ' ');
    v1::Case& spec = AddCase(run_, label, words[0]);
    spec.set_backend(words[1]);
    for (size_t i = 2; i < words.size(); ++i) {
      const std::pair<std::string, std::string> param =
          absl::StrSplit(words[i], '=');
      auto& value = (*spec.mutable_params()->mutable_fields())[param.first];
      double number = 0;
      value.set_string_value(param.second);
      if (absl::SimpleAtod(param.second, &number))
        value.set_number_value(number);
      if (!catalog::IsVariantParam(param.first))
        *spec.mutable_group() += words[i];
    }
    return spec;
  }

  void Add(const std::string& label, const Measured& measured) {
    Case(label).mutable_work()->set_flops(measured.flops);
    Case(label).mutable_work()->set_bytes(measured.bytes);
    std::vector<double> times;
    for (const int side : {0, 1, -1, 1, -1, 1, -1}) {
      times.push_back(measured.time_s * (1 + side * measured.spread));
    }
    for (v1::Round* round : AddOk(*device_, label, times)) {
      round->mutable_counters()->insert(measured.counters.begin(),
                                        measured.counters.end());
      round->mutable_phases_s()->insert(measured.phases.begin(),
                                        measured.phases.end());
      round->mutable_details()->insert(measured.details.begin(),
                                       measured.details.end());
      round->set_batch(measured.batch);
      round->set_inputs_s(measured.inputs_s);
    }
  }

  // 100 GFLOP/s, and 10 GB/s over 1 GB.
  void AddProbes(const std::string& variant) {
    Add("peak_flops " + variant, {.time_s = 1, .flops = 100e9});
    Add("bandwidth " + variant, {.time_s = 0.1, .bytes = 1e9});
  }

  // One time for each of n = 1, 2, 4, ...
  void AddSweep(const std::string& variant, const std::vector<Measured>& all) {
    double size = 1;
    for (Measured measured : all) {
      measured.flops = size;
      Add(absl::StrCat("matmul ", variant, " n=", size), measured);
      size *= 2;
    }
  }

  // The published linear regression's shape: the GPU waits on its launches.
  void AddRegression() {
    Add("linreg cpu", {.time_s = 1, .flops = 1e6});
    Add("linreg cuda mode=stepwise", {.time_s = 2,
                                      .flops = 1e6,
                                      .counters = {{"launches", 50000},
                                                   {"syncs", 10000},
                                                   {"launch_s", 1.5},
                                                   {"copies", 20000},
                                                   {"bytes_copied", 8e6},
                                                   {"copy_s", 0.4},
                                                   {"sync_s", 0.1}}});
    Add("linreg cuda mode=resident",
        {.time_s = 0.2,
         .flops = 1e6,
         .counters = {{"launches", 1}, {"launch_s", 3e-5}, {"sync_s", 0.2}}});
    Add("launch cuda wait=end", {.time_s = 25e-6});
  }

  std::string Render(const std::string& format) const {
    return render::FindFormat(format).value()->render(
        analysis::Summarize(run_));
  }

  // The one finding in results.json that has these values.
  nlohmann::json Find(const std::map<std::string, std::string>& wanted) const {
    std::vector<nlohmann::json> found = FindAll(wanted);
    EXPECT_EQ(found.size(), 1);
    return found.at(0);
  }
  std::vector<nlohmann::json> FindAll(
      const std::map<std::string, std::string>& wanted) const {
    std::vector<nlohmann::json> found =
        nlohmann::json::parse(Render("json"))["findings"];
    for (const auto& item : wanted) {
      std::erase_if(found, [&](const nlohmann::json& finding) {
        return finding.value(item.first, "") != item.second;
      });
    }
    return found;
  }
  nlohmann::json Steady(const std::string& label) const {
    return Find({{"case_id", label}, {"timing", "steady"}});
  }
  std::string Sentence(const std::string& kind) const {
    return Find({{"kind", kind}})["sentence"];
  }

  v1::RunRecord run_ = EmptyRun();
  v1::DeviceRecord* device_ = nullptr;
};

std::vector<std::string> Doubts(const nlohmann::json& finding) {
  return finding["doubts"];
}

TEST_F(ExplainTest, NamesLaunchesTheRivalAndTheCure) {
  AddRegression();
  const auto finding = Steady("linreg cuda mode=stepwise");
  EXPECT_EQ(finding["sentence"],
            "nano, linreg cuda mode=stepwise: One operation takes 2.00 s, "
            "2.00× slower than cpu. Of that, 75% goes to 50,000 launches at "
            "30.0 µs each, and 20% to 20,000 copies at 20.0 µs each. An empty "
            "launch takes 25.0 µs. With mode=resident it takes 200 ms.");
  EXPECT_EQ(finding["cause"], "launches");
  EXPECT_EQ(finding["share"], 0.75);
  EXPECT_EQ(finding["parts"][0].dump(),
            R"({"cause":"launches","count":50000,"share":0.75,"time_s":1.5})");
  EXPECT_NEAR(finding["limit"]["fraction"], 25.0 / 30, 1e-9);
  EXPECT_EQ(finding["cure"]["baseline_case_id"], "linreg cuda mode=resident");
  EXPECT_EQ(FindAll({})[0], finding);
  EXPECT_FALSE(Steady("linreg cuda mode=resident").contains("cure"));
}

TEST_F(ExplainTest, WaitingCountsAsLaunchesAsFarAsEmptyOnesWouldWait) {
  Add("a cuda", {.time_s = 1,
                 .counters = {{"launches", 1000},
                              {"syncs", 1000},
                              {"launch_s", 0.1},
                              {"sync_s", 0.9}}});
  EXPECT_EQ(Steady("a cuda")["cause"], "kernels");
  Add("launch cuda wait=end", {.time_s = 1e-4});
  Add("launch cuda wait=each", {.time_s = 7e-4});
  EXPECT_EQ(Steady("a cuda")["cause"], "launches");
  EXPECT_NEAR(Steady("a cuda")["share"], 0.7, 1e-9);
}

TEST_F(ExplainTest, LaunchCallsThatBlockOnAFullQueueCountAsWork) {
  Add("a cuda", {.time_s = 1,
                 .counters = {{"launches", 10000},
                              {"syncs", 1},
                              {"launch_s", 0.9},
                              {"sync_s", 0.1}}});
  EXPECT_EQ(Steady("a cuda")["cause"], "unknown");
  EXPECT_THAT(Steady("a cuda")["sentence"],
              EndsWith("100% goes to either launches or the work itself (1.00 "
                       "s). Caution: this variant has no launch probe."));
  Add("launch cuda wait=end", {.time_s = 1e-5});
  EXPECT_EQ(Steady("a cuda")["cause"], "kernels");
  EXPECT_THAT(Steady("a cuda")["sentence"],
              HasSubstr("90% goes to the work itself"));
  EXPECT_NEAR(Steady("a cuda")["parts"][1]["time_s"], 10000 * 1e-5, 1e-9);
}

TEST_F(ExplainTest, TheHostsShareComesFromTheProfiledOperationAlone) {
  // That operation ran twice as fast as the median, or half as fast.
  for (const double wall : {0.5, 2.0}) {
    const std::string label = absl::StrCat("a", wall, " cuda");
    Add(label, {.time_s = 1,
                .counters = {{"launches", 1},
                             {"profiled_s", wall},
                             {"launch_s", 0.3 * wall},
                             {"sync_s", 0.6 * wall}}});
    const auto parts = Steady(label)["parts"];
    EXPECT_EQ(parts[0]["cause"], "kernels");
    EXPECT_NEAR(parts[0]["time_s"], 0.6, 1e-9);
    EXPECT_EQ(parts[2]["cause"], "host");
    EXPECT_NEAR(parts[2]["time_s"], 0.1, 1e-9);
  }
}

TEST_F(ExplainTest, AWaitThatABatchSharesDoesNotHideItsLaunches) {
  Add("a cuda", {.time_s = 1,
                 .counters = {{"launches", 1},
                              {"profiled_s", 4},
                              {"launch_s", 0.9},
                              {"sync_s", 3.1}},
                 .batch = 100});
  EXPECT_EQ(Steady("a cuda")["cause"], "launches");
  EXPECT_NEAR(Steady("a cuda")["share"], 0.9, 1e-9);
}

TEST_F(ExplainTest, EveryStepOfARegressionReadsItsTable) {
  AddProbes("cpu");
  Add("bandwidth cpu n=1", {.time_s = 1e-3, .bytes = 5e7});
  Add("linreg cpu steps=20", {.time_s = 2.5, .flops = 1e9, .bytes = 1e9});
  Add("linreg cpu steps=100", {.time_s = 0.125, .flops = 1e9, .bytes = 5e7});
  for (const auto& [label, probe] :
       {std::pair("linreg cpu steps=20", "bandwidth cpu"),
        std::pair("linreg cpu steps=100", "bandwidth cpu n=1")}) {
    const auto finding = Steady(label);
    EXPECT_EQ(finding["cause"], "memory");
    EXPECT_EQ(finding["limit"]["probe_case_id"], probe);
    EXPECT_NEAR(finding["limit"]["fraction"], 0.8, 1e-9);
  }
}

TEST_F(ExplainTest, ATinyTableIsNeverBoundByMemory) {
  AddProbes("cpu");
  Add("linreg cpu steps=10000", {.time_s = 1e-3, .flops = 1e6, .bytes = 800});
  EXPECT_EQ(Steady("linreg cpu steps=10000")["cause"], "kernels");
}

TEST_F(ExplainTest, LimitsRivalsAndCuresShareThePowerModeAndClocks) {
  for (const std::string other : {"power_mode=MAXN", "clocks=max"}) {
    AddProbes("cpu threads=all " + other);
    Add("a cpu threads=1 " + other, {.time_s = 0.2, .flops = 8e9});
    Add("a cpu threads=all " + other, {.time_s = 0.05, .flops = 8e9});
  }
  Add("a cpu threads=1", {.time_s = 4, .flops = 8e9});
  Add("a cpu threads=all", {.time_s = 1, .flops = 8e9});
  Add("a cuda", {.time_s = 2, .counters = {{"launches", 1}}});
  AddProbes("cpu threads=all clocks=default");
  const auto finding = Steady("a cpu threads=all");
  EXPECT_EQ(finding["limit"]["probe_case_id"],
            "peak_flops cpu threads=all clocks=default");
  EXPECT_EQ(finding["rival"]["baseline_case_id"], "a cpu threads=1");
  EXPECT_FALSE(finding.contains("cure"));
  EXPECT_FALSE(Steady("a cpu threads=1").contains("rival"));
  EXPECT_EQ(Steady("a cuda")["rival"]["baseline_case_id"], "a cpu threads=all");
}

TEST_F(ExplainTest, CountsTheThreadsThatWereUsed) {
  AddProbes("cpu threads=16");
  AddProbes("cpu threads=4");
  Add("a cpu threads=1", {.time_s = 4, .flops = 80e9});
  Add("a cpu threads=16",
      {.time_s = 1, .flops = 80e9, .details = {{"threads", "4"}}});
  const auto finding = Steady("a cpu threads=16");
  EXPECT_EQ(finding["share"], 1);
  EXPECT_EQ(finding["limit"]["probe_case_id"], "peak_flops cpu threads=4");
}

TEST_F(ExplainTest, CopiesMadeEveryTimeAreWarmOnes) {
  Add("a cpu", {.time_s = 1, .phases = {{"first", 1}}});
  Add("a cuda", {.time_s = 0.25,
                 .counters = {{"launches", 1},
                              {"warm_upload_s", 0.125},
                              {"warm_download_s", 0.125}},
                 .phases = {{"upload", 3}, {"download", 2}}});
  const auto finding = Find({{"kind", "break_even"}});
  EXPECT_EQ(finding["delay_s"], 4);
  EXPECT_EQ(finding["with_transfers"]["saving_s"], 0.5);
}

TEST_F(ExplainTest, ADevicesBestVariantMayChangeWithTransfers) {
  const Measured gpu = {
      .time_s = 1, .counters = {{"launches", 1}}, .phases = {{"upload", 9}}};
  AddSweep("cpu", {{2}, {2}});
  AddSweep("cuda", {gpu, gpu});
  Device("pi");
  AddSweep("cpu", {{4}, {4}});
  int races = 0;
  for (const auto& finding : FindAll({{"kind", "crossover"}})) {
    const auto& point = finding["with_transfers"]["points"][0];
    if (point["baseline_device"] != "pi") continue;
    ++races;
    EXPECT_EQ(point["case_id"], "matmul cpu n=1");
    EXPECT_EQ(point["verdict"], "faster");
  }
  EXPECT_EQ(races, 1);
}

TEST_F(ExplainTest, ADeviceWithAnotherOutcomeIsNotCountedAsAlike) {
  // The GPU loses on the first two, and wins on the last even with its copies.
  for (const auto& [name, slow] :
       {std::pair("a", true), std::pair("b", true), std::pair("c", false)}) {
    Device(name);
    const auto gpu = [upload_s = slow ? 50.0 : 0.25](double time_s) {
      return Measured{.time_s = time_s,
                      .counters = {{"launches", 1}},
                      .phases = {{"init", 100}, {"upload", upload_s}}};
    };
    Add("once cpu", {.time_s = 2, .phases = {{"start", slow ? 1 : 500}}});
    Add("once cuda", gpu(1));
    Add("often cpu", {.time_s = 9, .phases = {{"first", 9}}});
    Add("often cuda", gpu(1));
    AddSweep("cpu", {{1}, {4}});
    AddSweep("cuda", {gpu(2), gpu(2)});
  }
  const auto alike = [&](const std::map<std::string, std::string>& wanted) {
    const auto first = FindAll(wanted).at(0);
    EXPECT_EQ(first["headline"], true) << first;
    return first["alike"];
  };
  EXPECT_EQ(alike({{"timing", "one_off"}, {"case_id", "once cuda"}}), 1);
  EXPECT_EQ(alike({{"kind", "crossover"}}), 1);
  // The soonest to break even is the one that also does so with its copies.
  EXPECT_EQ(alike({{"kind", "break_even"}}), 0);
}

TEST_F(ExplainTest, LaunchesThatOverlapTheWorkAreNotBlamed) {
  AddProbes("cuda");
  Add("a cuda",
      {.time_s = 0.1,
       .bytes = 0.9e9,
       .counters = {{"launches", 1}, {"launch_s", 0.08}, {"sync_s", 0.1}}});
  EXPECT_EQ(Steady("a cuda")["cause"], "memory");
  EXPECT_NEAR(Steady("a cuda")["share"], 0.9, 1e-9);
}

TEST_F(ExplainTest, HoldsCopiesAgainstProbesOfTheirSize) {
  Add("a cuda", {.time_s = 1,
                 .counters = {{"launches", 1},
                              {"copies", 100},
                              {"bytes_copied", 50e3},
                              {"copy_s", 0.8},
                              {"sync_s", 0.2}}});
  EXPECT_EQ(Steady("a cuda")["missing_probes"].dump(), R"(["transfer"])");
  const std::string probe = "transfer cuda direction=upload memory=pageable";
  Add(probe + " bytes=100", {.time_s = 0.002, .bytes = 100});
  Add(probe + " bytes=900", {.time_s = 0.006, .bytes = 900});
  // A copy of 500 bytes should take 4 ms, and takes 8.
  EXPECT_NEAR(Steady("a cuda")["limit"]["fraction"], 0.5, 1e-9);
  EXPECT_THAT(Doubts(Steady("a cuda")), IsEmpty());
}

TEST_F(ExplainTest, SplitsAOneOffRunAndFindsItsBreakEven) {
  Add("add cpu", {.time_s = 0.5, .phases = {{"first", 0.5}}, .inputs_s = 1.5});
  Add("add cuda", {.time_s = 0.25,
                   .counters = {{"launches", 1},
                                {"sync_s", 0.25},
                                {"upload_bytes", 2048},
                                {"download_bytes", 1024}},
                   .phases = {{"init", 4},
                              {"compile", 0.75},
                              {"upload", 0.75},
                              {"first", 0.5},
                              {"download", 0.5}},
                   .inputs_s = 1.5});
  EXPECT_EQ(Find({{"case_id", "add cuda"}, {"timing", "one_off"}})["sentence"],
            "nano, add cuda: Run once from cold, it takes 8.00 s, 4.00× slower "
            "than cpu. Of that, 62% goes to start-up (5.00 s, 4.00 s of it in "
            "the init phase), 19% to making the inputs (1.50 s), 16% to "
            "transfers (1.25 s for 3.00 KiB), and 3.1% to the work itself (250 "
            "ms). Once warm, the operation takes 250 ms.");
  // 6.5 + 24 × 0.25 = 0.5 + 24 × 0.5.
  EXPECT_EQ(Sentence("break_even"),
            "nano, add cuda: From cold, its first result comes 6.00 s later "
            "than with cpu. Then it saves 250 ms on each operation, and breaks "
            "even after 25 of them (25 to 25). Uploading and downloading every "
            "time, it loses 1.00 s more on each operation, and never breaks "
            "even.");
}

TEST_F(ExplainTest, BreakEvenIsAsUncertainAsTheSaving) {
  const auto repayment = [&](const std::string& name, double time_s) {
    Add(name + " cpu", {.time_s = 1, .phases = {{"first", 1}}});
    Add(name + " cuda",
        {.time_s = time_s, .phases = {{"init", 101}}, .spread = 0.1});
    return Find(
        {{"kind", "break_even"}, {"case_id", name + " cuda"}})["steady"];
  };
  const auto repaid = repayment("a", 0.5);
  EXPECT_EQ(repaid["runs"], 201);
  EXPECT_LE(repaid["runs_low"], 1 + std::ceil(100 / 0.55));
  EXPECT_GE(repaid["runs_high"], 1 + 100 / 0.45);
  const auto tied = repayment("b", 0.98);
  EXPECT_EQ(tied["outcome"], "undecided");
  EXPECT_FALSE(tied.contains("runs") || tied.contains("runs_high"));
  EXPECT_EQ(repayment("c", 2).dump(), R"({"outcome":"never","saving_s":-1.0})");
}

TEST_F(ExplainTest, TakesLimitsFromTheSameDeviceAndThreads) {
  AddProbes("cpu threads=all");
  Add("a cpu threads=4", {.time_s = 1, .flops = 80e9, .bytes = 1e9});
  Add("b cpu threads=1", {.time_s = 1, .flops = 80e9, .bytes = 1e9});
  EXPECT_THAT(Steady("a cpu threads=4")["sentence"],
              EndsWith("It is bound by compute, at 80.0 GFLOP/s: 80% of the "
                       "100 GFLOP/s that the peak_flops probe measured."));
  EXPECT_THAT(Steady("b cpu threads=1")["sentence"],
              EndsWith("this variant has no bandwidth or peak_flops probe."));
  Device("other");
  Add("a cpu threads=4", {.time_s = 1, .flops = 80e9, .bytes = 1e9});
  EXPECT_FALSE(Find({{"device", "other"}}).contains("limit"));
}

TEST_F(ExplainTest, AllowsForDataThatFitsInACache) {
  AddProbes("cpu");
  Add("fast cpu", {.time_s = 1e-5, .bytes = 4e5});
  Add("slow cpu", {.time_s = 5e-5, .bytes = 4e5});
  EXPECT_THAT(Doubts(Steady("fast cpu")), ElementsAre("cached"));
  EXPECT_THAT(Doubts(Steady("slow cpu")), ElementsAre("may_be_cached"));
  Add("bandwidth cpu n=1", {.time_s = 1e-6, .bytes = 1e5});
  Add("bandwidth cpu n=5", {.time_s = 1e-5, .bytes = 5e5});
  EXPECT_NEAR(Steady("fast cpu")["limit"]["fraction"], 0.8, 1e-9);
  EXPECT_THAT(Doubts(Steady("fast cpu")), IsEmpty());
}

TEST_F(ExplainTest, OnlyThePeakInFp32IsALimitOrARoof) {
  AddProbes("cpu");
  Add("peak_flops cpu dtype=int8", {.time_s = 1, .flops = 400e9});
  Add("peak_flops cpu dtype=fp16", {.time_s = 1, .flops = 200e9});
  Add("fast cpu", {.time_s = 1, .flops = 80e9});
  EXPECT_NEAR(Steady("fast cpu")["limit"]["fraction"], 0.8, 1e-9);
  EXPECT_THAT(Render("html"), HasSubstr(": 100 GFLOP/s, 10.0 GB/s"));
}

TEST_F(ExplainTest, SaysWhereTheEvidenceIsWeak) {
  AddProbes("cpu");
  Add("far cpu", {.time_s = 1, .flops = 1e9});
  Add("noisy cpu", {.time_s = 1, .flops = 90e9, .spread = 0.4});
  Add("half cpu dtype=fp16", {.time_s = 1, .flops = 180e9});
  Add("above cpu", {.time_s = 1, .flops = 180e9});
  Add("noisy cuda", {.time_s = 1,
                     .counters = {{"launches", 9},
                                  {"launch_s", 0.4},
                                  {"copy_s", 0.3},
                                  {"sync_s", 0.3}}});
  EXPECT_EQ(Steady("far cpu")["cause"], "kernels");
  EXPECT_THAT(Doubts(Steady("far cpu")), ElementsAre("far_from_limits"));
  EXPECT_THAT(Doubts(Steady("noisy cpu")), ElementsAre("noisy"));
  EXPECT_THAT(Doubts(Steady("half cpu dtype=fp16")),
              ElementsAre("other_precision"));
  EXPECT_THAT(Doubts(Steady("above cpu")), ElementsAre("above_limit"));
  EXPECT_THAT(Doubts(Steady("noisy cuda")),
              ElementsAre("no_majority", "missing_probe"));
  EXPECT_THAT(Steady("noisy cuda")["sentence"], HasSubstr("tied with cpu"));
}

TEST_F(ExplainTest, BlamesThreadsUnlessASharedLimitExplainsThem) {
  AddProbes("cpu threads=all");
  Add("small cpu threads=1", {.time_s = 1, .flops = 1});
  Add("small cpu threads=all", {.time_s = 2.5, .flops = 1});
  Add("large cpu threads=1", {.time_s = 1, .bytes = 9e9});
  Add("large cpu threads=all", {.time_s = 1, .bytes = 9e9});
  EXPECT_THAT(Steady("small cpu threads=all")["sentence"],
              HasSubstr("2.50× slower than threads=1. Of that, 90% goes to "
                        "sharing the work among 4 threads (2.25 s"));
  EXPECT_EQ(Steady("large cpu threads=all")["cause"], "memory");
}

TEST_F(ExplainTest, ACrossoversBracketSpansTheTies) {
  AddSweep("cpu threads=1", {{1}, {1}, {1}, {1}});
  AddSweep("cpu threads=all",
           {{2}, {.time_s = 0.99, .spread = 0.1}, {0.5}, {0.25}});
  EXPECT_EQ(Sentence("crossover"),
            "nano, matmul by n: Once warm, threads=all overtakes threads=1 "
            "between n = 1 and 4. At n = 8, threads=all is 4.00× faster than "
            "threads=1.");
  EXPECT_EQ(Find({{"kind", "crossover"}})["steady"]["brackets"].dump(),
            R"([{"becomes":"faster","high":4,"low":1}])");
  EXPECT_THAT(Render("html"), HasSubstr(">crossover</text>"));
}

TEST_F(ExplainTest, ASweepThatTurnsTwiceHasNoSingleCrossover) {
  AddSweep("cpu threads=1", {{1}, {1}, {1}, {1}});
  AddSweep("cpu threads=all", {{2}, {0.5}, {0.5}, {2}});
  EXPECT_THAT(Sentence("crossover"),
              HasSubstr("no single crossover: threads=1 leads at n = 1, then "
                        "threads=all leads from n = 2 to 4, then threads=1 "
                        "leads at n = 8."));
}

TEST_F(ExplainTest, ATieIsNoCrossover) {
  AddSweep("cpu threads=1", {{1}, {1}, {1}});
  AddSweep("cpu threads=all", {{2}, {2}, {.time_s = 0.99, .spread = 0.1}});
  EXPECT_THAT(Sentence("crossover"),
              HasSubstr("no crossover from n = 1 to 4: threads=1 leads from n "
                        "= 1 to 2, with no winner at 1 size. At n = 2, "
                        "threads=all is 2.00× slower than threads=1; at larger "
                        "sizes the run cannot tell them apart."));
  EXPECT_THAT(Render("html"), Not(HasSubstr(">crossover</text>")));
}

TEST_F(ExplainTest, AnAcceleratorRacesTheBestHostWithAndWithoutTransfers) {
  AddSweep("cpu threads=1", {{1}, {4}, {16}});
  AddSweep("cpu threads=all", {{3}, {3}, {4}});
  const Measured gpu = {
      .time_s = 2,
      .counters = {{"launches", 1}},
      .phases = {{"init", 99}, {"upload", 2}, {"download", 1}}};
  AddSweep("cuda", {gpu, gpu, gpu});
  EXPECT_EQ(
      Find({{"kind", "crossover"}, {"case_id", "matmul cuda n=4"}})["sentence"],
      "nano, matmul by n: Once warm, cuda overtakes the best cpu between n = 1 "
      "and 2. At n = 4, cuda is 2.00× faster than the best cpu. Counting "
      "upload and download, there is no crossover from n = 1 to 4: the best "
      "cpu leads throughout.");
}

TEST_F(ExplainTest, DevicesCrossOverAndBreakEvenToo) {
  AddSweep("cpu", {{1}, {.time_s = 4, .phases = {{"first", 4}}}});
  Device("xavier");
  AddSweep("cpu", {{2}, {.time_s = 2, .phases = {{"start", 10}}}});
  EXPECT_THAT(Sentence("crossover"),
              StartsWith("matmul by n: Once warm, xavier overtakes nano "
                         "between n = 1 and 2."));
  EXPECT_THAT(Sentence("break_even"),
              HasSubstr("6.00 s later than with nano. Then it saves 2.00 s on "
                        "each operation, and breaks even after 4 of them"));
}

class GapTest : public ExplainTest {
 protected:
  // Xavier takes 2 s throughout. The nano's variants take 1 s and 4 s, but one
  // of them ends with `status` at n = 8.
  nlohmann::json Race(const std::string& lacking, v1::CaseStatus status) {
    for (const auto& [variant, time_s] : std::map<std::string, double>{
             {"cpu threads=1", 4}, {"cpu threads=all", 1}}) {
      AddSweep(variant,
               std::vector<Measured>(variant == lacking ? 3 : 4, {time_s}));
    }
    v1::Case& spec = Case("matmul " + lacking + " n=8");
    spec.mutable_work()->set_flops(8);
    v1::CaseFinished& end = *device_->add_events()->mutable_case_finished();
    end.set_case_id(spec.id());
    end.set_status(status);
    end.set_reason("no time");
    Device("xavier");
    AddSweep("cpu threads=all", {{2}, {2}, {2}, {2}});
    for (const auto& finding : FindAll({{"kind", "crossover"}})) {
      if (finding["sentence"].get<std::string>().starts_with("matmul"))
        return finding;
    }
    return {};
  }
};

TEST_F(GapTest, ASlowerVariantDoesNotStandInForTheBestWhereThatFailed) {
  EXPECT_THAT(Race("cpu threads=all", v1::CASE_FAILED)["sentence"],
              HasSubstr("no crossover from n = 1 to 4: nano leads"));
}

TEST_F(GapTest, ASlowerVariantsFailureCostsNoSize) {
  EXPECT_THAT(Race("cpu threads=1", v1::CASE_TIMEOUT)["sentence"],
              HasSubstr("no crossover from n = 1 to 8: nano leads"));
}

TEST_F(GapTest, WhereTheBestVariantIsUnsupportedTheNextIsTheDevicesBest) {
  EXPECT_THAT(Race("cpu threads=all", v1::CASE_UNSUPPORTED)["sentence"],
              HasSubstr("xavier overtakes nano between n = 4 and 8"));
}

TEST_F(ExplainTest, OnlyASizeThatChangesTheWorkMakesASweep) {
  for (const char* variant : {"a cpu threads=1", "a cpu threads=all"}) {
    Add(absl::StrCat(variant, " rate=1"), {.time_s = 1, .flops = 5});
    Add(absl::StrCat(variant, " rate=2"), {.time_s = 1, .flops = 5});
  }
  EXPECT_THAT(FindAll({{"kind", "crossover"}}), IsEmpty());
}

TEST_F(ExplainTest, AFleetsFindingIsToldOnceInEveryFormat) {
  AddRegression();
  for (const char* name : {"b", "c"}) {
    Device(name);
    AddRegression();
  }
  for (const char* format : {"text", "html", "json"}) {
    const std::vector<std::string> pieces =
        absl::StrSplit(Render(format), "for 2 other devices");
    // The terminal has only the headline, and the others the CPU's finding too.
    EXPECT_EQ(pieces.size(), format == std::string("text") ? 2 : 3) << format;
    EXPECT_THAT(pieces[0], HasSubstr("50,000")) << format;
  }
}

TEST_F(ExplainTest, ResultsAndRoundsKeepTheirCounters) {
  AddRegression();
  const auto results = nlohmann::json::parse(Render("json"))["results"];
  EXPECT_FALSE(results[0].contains("counters"));
  EXPECT_EQ(results[1]["counters"]["launches"], 50000);
  EXPECT_EQ(results[1]["rounds"][6]["counters"]["copy_s"], 0.4);
}

TEST_F(ExplainTest, AMissingBackEndTakesOneLine) {
  Add("a cpu", {1});
  for (const char* label : {"a cuda", "b cuda", "c cuda"}) {
    Finish(*device_, Case(label).id(), v1::CASE_UNSUPPORTED, "no driver");
  }
  for (const char* format : {"text", "html"}) {
    EXPECT_THAT(Render(format),
                AllOf(HasSubstr("3 cuda cases unsupported on nano: no driver"),
                      Not(HasSubstr("b cuda"))));
  }
  Add("d cuda", {1});
  EXPECT_THAT(Render("text"), HasSubstr("nano: a cuda, b cuda, c cuda"));
}

TEST_F(ExplainTest, AbsurdFiguresStillRender) {
  int count = 0;
  for (const double figure : {-1.0, 0.0, 1e-308, 1e308, std::nan("")}) {
    Measured measured = {.time_s = 1, .flops = figure, .bytes = figure};
    for (const char* name : {"launches", "launch_s", "copy_s", "sync_s"}) {
      measured.counters[name] = figure;
    }
    measured.phases = {{"init", figure}, {"upload", figure}};
    measured.inputs_s = figure;
    Device(absl::StrCat(++count));
    AddProbes("cuda");
    Add("a cuda", measured);
    AddSweep("cpu", {{1e-300}, {1}, {1e300}});
    AddSweep("cuda", {measured, measured, measured});
  }
  EXPECT_THAT(Render("json"), Not(HasSubstr("null")));
  EXPECT_THAT(Render("html"), HasSubstr("matmul by n"));
}

// Once copies count, the CPU is nano's best, and takes 3 s where cuda takes
// 101.
TEST_F(ExplainTest, ADevicesLineWithCopiesFollowsItsBestVariantWithCopies) {
  const Measured gpu = {
      .time_s = 1, .counters = {{"launches", 1}}, .phases = {{"upload", 100}}};
  AddSweep("cpu", {{3}, {3}, {3}});
  AddSweep("cuda", {gpu, gpu, gpu});
  Device("xavier");
  AddSweep("cpu", {{3}, {3}, {3}});
  const std::string files = Render("svg");
  const std::string chart = files.substr(files.find("<title>matmul by n"));
  const auto first_steps = [&](const std::string& after) {
    const size_t start = chart.find(after) + after.size();
    return chart.substr(start, chart.find('"', start) - start);
  };
  ASSERT_THAT(chart, HasSubstr("nano with copies"));
  EXPECT_EQ(first_steps(R"(<g class="l0"><path class="curve dashed" d=")"),
            first_steps(R"(<g class="l1"><path class="curve" d=")"));
}

}  // namespace
}  // namespace boardbench

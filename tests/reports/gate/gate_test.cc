#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/gate/history.h"
#include "reports/analysis/gate/matching.h"
#include "reports/analysis/measure/observation.h"
#include "reports/analysis/summarize.h"
#include "reports/render/text/terminal.h"
#include "reports/wording/change_text.h"
#include "reports/wording/gate_text.h"
#include "tests/reports/records.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr model::GateRules kFivePercent{.fail_above = 0.05};
constexpr model::GateRules kStrict{.fail_above = 0.05, .strict = true};

struct Board {
  double reference_s = 1e-4;
  std::string power_mode = "MAXN";
  std::string kernel = "4.9";
  // Of an Edge TPU, if it has one.
  std::optional<std::string> usb_link;
};

void AddBoard(v1::RunRecord& run, const std::string& name, double time_s,
              const Board& board = {}) {
  v1::DeviceRecord& device = AddDevice(run, name);
  v1::JobStarted& started = *device.add_events()->mutable_job_started();
  started.mutable_facts()->set_power_mode(board.power_mode);
  started.mutable_facts()->set_kernel(board.kernel);
  if (board.usb_link) {
    v1::EdgeTpu& tpu = *started.mutable_facts()->add_edge_tpus();
    tpu.set_bus("usb");
    tpu.set_link(*board.usb_link);
  }
  for (v1::Round* round : AddOk(device, "add", Around(time_s)))
    round->set_reference_kernel_s(board.reference_s);
}

v1::RunRecord RunOf(double time_s, const Board& board = {}) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "add");
  AddBoard(run, "nano", time_s, board);
  return run;
}

model::Observation Seen(double time_s, const Board& board = {}) {
  v1::RunRecord run = RunOf(time_s, board);
  run.mutable_plan()->set_run_id("past");
  return measure::Observe(run.plan(), run.devices(0)).front().observation;
}

gate::ObservedRun Observed(const v1::RunRecord& run) {
  const auto load = [&](size_t device) -> absl::StatusOr<v1::DeviceRecord> {
    return run.devices(static_cast<int>(device));
  };
  return gate::ObserveRun({run, load}).value();
}

model::Changes Gate(const v1::RunRecord& before, const v1::RunRecord& after,
                    const model::GateRules& rules = kFivePercent,
                    const std::vector<double>& past_s = {}) {
  const gate::PastRuns past = [&](const model::SeriesKey&) {
    std::vector<model::Observation> seen;
    seen.reserve(past_s.size());
    for (const double time_s : past_s) seen.push_back(Seen(time_s));
    return seen;
  };
  return gate::CompareRuns(Observed(before), Observed(after), past, rules);
}

std::string FirstVerdict(const model::Changes& changes) {
  return wording::ChangeVerdictName(changes.list.front().verdict);
}

TEST(GateTest, GivesEachOfTheFourVerdicts) {
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1), RunOf(1.25))), "slower");
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1), RunOf(0.8))), "faster");
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1), RunOf(1.005))), "same");
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1), RunOf(1.03))), "inconclusive");
}

TEST(GateTest, FailsOnlyASureSlowdownPastTheLimit) {
  EXPECT_EQ(Gate(RunOf(1), RunOf(1.25)).outcome,
            model::GateOutcome::kRegressed);
  EXPECT_EQ(Gate(RunOf(1), RunOf(1.25), {.fail_above = 0.35}).outcome,
            model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(RunOf(1), RunOf(1.25), {}).outcome,
            model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(RunOf(1), RunOf(1.005)).outcome, model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(RunOf(1), RunOf(1.03), kStrict).outcome,
            model::GateOutcome::kRegressed);
}

TEST(GateTest, NeverPassesWhatMayBePastTheLimit) {
  v1::RunRecord was_broken = RunOf(1);
  Finish(AddDevice(was_broken, "other"), "add", v1::CASE_FAILED);
  v1::RunRecord mended = RunOf(1);
  AddBoard(mended, "other", 1);
  for (const model::Changes& changes :
       {Gate(RunOf(1), RunOf(1.03)), Gate(RunOf(1), RunOf(1.06)),
        Gate(RunOf(1), RunOf(1, {.power_mode = "5W"})),
        Gate(was_broken, mended),
        Gate(RunOf(1), RunOf(1.03),
             {.fail_above = 0.05, .allow_undecided = true})}) {
    EXPECT_EQ(changes.outcome, model::GateOutcome::kUndecided);
    EXPECT_THAT(text::ChangesText(changes, false),
                HasSubstr("Undecided: 1 case may or may not be worse"));
    EXPECT_THAT(text::ChangesText(changes, false), Not(HasSubstr("Passed")));
  }
  EXPECT_EQ(Gate(RunOf(1), RunOf(1.06), kStrict).outcome,
            model::GateOutcome::kRegressed);
  EXPECT_EQ(Gate(mended, RunOf(1.03)).outcome, model::GateOutcome::kFailed);
}

TEST(GateTest, ACaseThatIsNoLongerOkNeverPasses) {
  v1::RunRecord before = RunOf(1);
  AddBoard(before, "other", 1);
  const model::GateRules lenient{.fail_above = 9, .allow_unreachable = 9};
  EXPECT_EQ(Gate(before, RunOf(1), lenient).outcome,
            model::GateOutcome::kFailed);
  EXPECT_EQ(Gate(RunOf(1), before, kStrict).outcome,
            model::GateOutcome::kPassed);
  for (const auto status : {v1::CASE_FAILED, v1::CASE_WRONG, v1::CASE_TIMEOUT,
                            v1::CASE_UNSUPPORTED, v1::CASE_CANCELLED}) {
    v1::RunRecord after = RunOf(1);
    Finish(AddDevice(after, "other"), "add", status, "it \x1b broke");
    const model::Changes changes = Gate(before, after, lenient);
    EXPECT_EQ(changes.outcome, model::GateOutcome::kFailed) << status;
    EXPECT_THAT(text::ChangesText(changes, false), HasSubstr("it \\x1b broke"));
  }
}

TEST(GateTest, ToleratesSoManyBoardsDownButNotAll) {
  v1::RunRecord before = RunOf(1);
  v1::RunRecord after = RunOf(1);
  for (const char* name : {"a", "b"}) {
    AddBoard(before, name, 1);
    GiveUp(AddDevice(after, name), "no answer");
  }
  EXPECT_EQ(Gate(before, after, {.allow_unreachable = 1}).outcome,
            model::GateOutcome::kFailed);
  EXPECT_EQ(
      Gate(before, after, {.strict = true, .allow_unreachable = 2}).outcome,
      model::GateOutcome::kPassed);
  after.mutable_devices(0)->clear_events();
  GiveUp(*after.mutable_devices(0), "no answer");
  EXPECT_EQ(Gate(before, after, {.allow_unreachable = 3}).outcome,
            model::GateOutcome::kFailed);
}

TEST(GateTest, AStrictGateToleratesABoardThatWasDownInTheOldRunIfAllowed) {
  v1::RunRecord before = RunOf(1);
  GiveUp(AddDevice(before, "back"), "no answer");
  v1::RunRecord after = RunOf(1);
  AddBoard(after, "back", 1);
  EXPECT_EQ(
      Gate(before, after, {.strict = true, .allow_unreachable = 1}).outcome,
      model::GateOutcome::kPassed);
  const model::Changes changes = Gate(before, after, kStrict);
  EXPECT_EQ(changes.outcome, model::GateOutcome::kRegressed);
  EXPECT_THAT(text::ChangesText(changes, false),
              HasSubstr("1 same, 1 inconclusive"));
}

v1::RunRecord RunOfModel(double time_s, const std::string& file,
                         const std::string& shape) {
  v1::RunRecord run = RunOf(time_s);
  v1::Task& task =
      *run.mutable_plan()->mutable_job()->mutable_cases(0)->mutable_task();
  task.set_model_sha256(file);
  task.set_input_shape(shape);
  task.set_batch(1);
  return run;
}

TEST(GateTest, NamesAnotherModelAndAnotherShapeBesideTheVerdict) {
  const v1::RunRecord before = RunOfModel(1, "a", "8x8");
  EXPECT_THAT(Gate(before, before).list.front().differences, IsEmpty());
  EXPECT_THAT(text::ChangesText(Gate(before, RunOfModel(2, "b", "8x8")), false),
              HasSubstr("also changed: inputs "));
  EXPECT_THAT(
      text::ChangesText(Gate(before, RunOfModel(0.5, "b", "4x4")), false),
      HasSubstr("the work itself 8x8, batch 1 → 4x4, batch 1"));
}

TEST(GateTest, ARegressionOutranksAFailure) {
  v1::RunRecord before = RunOf(1);
  AddBoard(before, "other", 1);
  EXPECT_EQ(Gate(before, RunOf(2)).outcome, model::GateOutcome::kRegressed);
}

TEST(GateTest, MoreCasesNeedMoreEvidenceEach) {
  v1::RunRecord before = RunOf(1);
  v1::RunRecord after = RunOf(1.055);
  EXPECT_EQ(FirstVerdict(Gate(before, after)), "slower");
  for (int i = 0; i < 100; ++i) {
    AddBoard(before, std::to_string(i), 1);
    AddBoard(after, std::to_string(i), 1);
  }
  EXPECT_EQ(FirstVerdict(Gate(before, after)), "inconclusive");
}

TEST(GateTest, ABoardWhoseRunsVaryNeedsALargerChange) {
  const std::vector<double> restless = {1, 1.1, 0.95, 1.08, 0.92, 1.05, 1};
  const model::Changes changes =
      Gate(RunOf(1), RunOf(1.1), kFivePercent, restless);
  EXPECT_EQ(FirstVerdict(changes), "inconclusive");
  EXPECT_THAT(text::ChangesText(changes, false),
              HasSubstr("past runs vary by"));
  // One change of code in the past is not noise.
  const std::vector<double> calm = {2, 2, 2, 2, 1, 1, 1};
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1), RunOf(1.1), kFivePercent, calm)),
            "slower");
}

TEST(GateTest, WhatTheReferenceKernelExplainsIsNotHeldAgainstTheCode) {
  const Board slow{.reference_s = 1.25e-4};
  const model::Changes changes = Gate(RunOf(1), RunOf(1.25, slow));
  EXPECT_EQ(FirstVerdict(changes), "inconclusive");
  EXPECT_THAT(text::ChangesText(changes, false),
              HasSubstr("reference kernel +25%"));
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1), RunOf(2, slow))), "slower");
  // A board that became faster may hide a regression.
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1, slow), RunOf(1))), "inconclusive");
}

TEST(GateTest, AnotherPowerModeLeavesTheCauseOpenButANewKernelDoesNot) {
  const model::Changes mode = Gate(RunOf(1), RunOf(2, {.power_mode = "5W"}));
  EXPECT_EQ(FirstVerdict(mode), "inconclusive");
  EXPECT_THAT(text::ChangesText(mode, false),
              HasSubstr("power mode MAXN → 5W"));
  const model::Changes kernel = Gate(RunOf(1), RunOf(2, {.kernel = "5.10"}));
  EXPECT_EQ(FirstVerdict(kernel), "slower");
  EXPECT_THAT(text::ChangesText(kernel, false), HasSubstr("kernel 4.9 → 5.10"));
}

TEST(GateTest, AnEdgeTpuOnASlowerLinkLeavesTheCauseOpen) {
  const Board usb_3{.usb_link = "5000 Mb/s"};
  const Board usb_2{.usb_link = "480 Mb/s"};
  EXPECT_EQ(FirstVerdict(Gate(RunOf(1, usb_3), RunOf(3, usb_3))), "slower");
  const model::Changes moved = Gate(RunOf(1, usb_3), RunOf(3, usb_2));
  EXPECT_EQ(FirstVerdict(moved), "inconclusive");
  EXPECT_THAT(text::ChangesText(moved, false),
              HasSubstr("more than the code changed (Edge TPU usb 5000 Mb/s → "
                        "usb 480 Mb/s)"));

  const model::CaseHistory history =
      gate::TraceHistory({.observations = {Seen(1, usb_3), Seen(3, usb_2)}});
  EXPECT_EQ(wording::DifferencesText(history.points.at(1).differences),
            "Edge TPU usb 5000 Mb/s → usb 480 Mb/s");
}

TEST(GateTest, AFactThatOneRunLacksIsNoChange) {
  const v1::RunRecord known = RunOf(3, {.usb_link = "480 Mb/s"});
  for (const Board& unknown : {Board{}, Board{.usb_link = ""},
                               Board{.power_mode = "", .kernel = ""}}) {
    const model::Changes changes = Gate(RunOf(1, unknown), known);
    EXPECT_EQ(FirstVerdict(changes), "slower");
    EXPECT_THAT(changes.list.front().differences, IsEmpty());
    EXPECT_EQ(FirstVerdict(Gate(known, RunOf(1, unknown))), "faster");
  }
}

struct Disturbance {
  // Of twenty rounds, so many are half as slow again.
  size_t rounds = 0;
  // Another program took turns on the core, rather than slowing it down.
  bool by_turns = false;
  // The kernel is not timed, as if the neighbour were on a GPU.
  bool unseen = false;
};

v1::RunRecord Disturbed(double work, const Disturbance& disturbance,
                        double sleep_s = 0) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "add");
  const std::vector<v1::Round*> rounds =
      AddOk(AddDevice(run, "nano"), "add", std::vector<double>(20, 0));
  for (size_t i = 0; i < rounds.size(); ++i) {
    const bool hit = i * 7 % 20 < disturbance.rounds;
    const double slowed = hit && !disturbance.by_turns ? 1.5 : 1;
    rounds[i]->set_samples_s(0, work * (hit ? 1.5 : 1) + sleep_s);
    rounds[i]->set_cpu_s(work * slowed);
    if (hit && disturbance.by_turns) rounds[i]->set_preemptions(200);
    if (!disturbance.unseen) rounds[i]->set_reference_kernel_s(1e-4 * slowed);
  }
  return run;
}

TEST(GateTest, TheCalmRoundsTellWhatANeighbourHidesFromTheMedians) {
  for (const bool by_turns : {false, true}) {
    const model::Changes more_work =
        Gate(Disturbed(1, {17, by_turns}), Disturbed(1.25, {3, by_turns}));
    EXPECT_EQ(more_work.outcome, model::GateOutcome::kRegressed);
    EXPECT_DOUBLE_EQ(more_work.list.front().shift->ratio.value, 1.25);
    for (const size_t before : {0, 5, 15, 20}) {
      for (const size_t after : {0, 5, 15, 20}) {
        EXPECT_TRUE(Gate(Disturbed(1, {before, by_turns}),
                         Disturbed(1, {after, by_turns}))
                        .list.front()
                        .shift->ratio.interval->Contains(1));
        EXPECT_NE(Gate(Disturbed(1, {before, by_turns}),
                       Disturbed(1.25, {after, by_turns}))
                      .outcome,
                  model::GateOutcome::kPassed);
      }
    }
  }
}

TEST(GateTest, ASlowerProcessorExplainsNoSleep) {
  const v1::RunRecord before = Disturbed(0.005, {}, /*sleep_s=*/1);
  EXPECT_EQ(Gate(before, Disturbed(0.005, {20}, 1.25)).outcome,
            model::GateOutcome::kRegressed);
  EXPECT_EQ(Gate(before, Disturbed(0.005, {20}, 1)).outcome,
            model::GateOutcome::kPassed);
}

TEST(GateTest, AMedianThatOnlyChangedModesIsInconclusive) {
  const v1::RunRecord before = Disturbed(1, {.unseen = true});
  EXPECT_EQ(
      FirstVerdict(Gate(before, Disturbed(1, {.rounds = 20, .unseen = true}))),
      "slower");
  const v1::RunRecord after = Disturbed(1, {.rounds = 19, .unseen = true});
  const model::Changes changes = Gate(before, after);
  EXPECT_EQ(FirstVerdict(changes), "inconclusive");
  EXPECT_DOUBLE_EQ(changes.list.front().shift->ratio.value, 1.5);
  EXPECT_THAT(wording::AdviceText(changes.list.front(), kFivePercent),
              HasSubstr("few rounds were undisturbed"));
  EXPECT_EQ(FirstVerdict(Gate(after, before)), "inconclusive");
}

// As if another kernel had been timed, at `factor` times the cost.
v1::RunRecord WithOtherKernel(v1::RunRecord run, double factor) {
  v1::DeviceRecord& device = *run.mutable_devices(0);
  if (!device.events(0).has_job_started()) {
    device.add_events()->mutable_job_started();
  }
  for (v1::Event& event : *device.mutable_events()) {
    if (event.has_job_started())
      event.mutable_job_started()->set_reference_kernel_version(1);
    if (event.has_round())
      event.mutable_round()->set_reference_kernel_s(
          factor * event.round().reference_kernel_s());
  }
  return run;
}

TEST(GateTest, WithoutComparableKernelsASlowSpellNeitherFailsNorHides) {
  for (const bool unseen : {false, true}) {
    const auto outcome = [&](size_t old_slow, double work, size_t new_slow) {
      return Gate(WithOtherKernel(Disturbed(1, {old_slow, false, unseen}), 3),
                  Disturbed(work, {new_slow}))
          .outcome;
    };
    EXPECT_EQ(outcome(5, 1, 20), model::GateOutcome::kUndecided);
    EXPECT_EQ(outcome(20, 1.25, 5), model::GateOutcome::kUndecided);
    EXPECT_EQ(outcome(5, 1.25, 5), model::GateOutcome::kRegressed);
    EXPECT_EQ(outcome(5, 2, 0), model::GateOutcome::kRegressed);
    // A quiet board is taken at its word.
    EXPECT_EQ(outcome(0, 1, 0), model::GateOutcome::kPassed);
    EXPECT_EQ(outcome(0, 1.1, 0), model::GateOutcome::kRegressed);
  }
}

TEST(GateTest, SaysWhichOfWaitingAndWorkMoved) {
  const auto cause = [](const v1::RunRecord& before,
                        const v1::RunRecord& after) {
    return wording::CauseText(Gate(before, after).list.front(), kFivePercent);
  };
  const v1::RunRecord plain = Disturbed(1, {});
  const v1::RunRecord sleepy = Disturbed(1, {}, /*sleep_s=*/0.3);
  EXPECT_EQ(Gate(plain, sleepy).outcome, model::GateOutcome::kRegressed);
  EXPECT_THAT(cause(plain, sleepy),
              HasSubstr("the waiting that grew, not the work"));
  EXPECT_THAT(cause(sleepy, plain), HasSubstr("it waits less"));
  EXPECT_THAT(cause(sleepy, Disturbed(1.3, {})),
              HasSubstr("the work grew (CPU time +30%)"));
  EXPECT_EQ(cause(plain, Disturbed(1.3, {})), "");
}

// Of 100 inputs, it gets those from `first` to before `end` right.
v1::RunRecord Classifier(double time_s, int first, int end,
                         bool stores_correct = true) {
  v1::RunRecord run = RunOfModel(time_s, "a", "8x8");
  for (v1::Event& event : *run.mutable_devices(0)->mutable_events()) {
    if (!event.has_round()) continue;
    (*event.mutable_round()->mutable_metrics())["accuracy"] =
        (end - first) / 100.0;
    for (int i = 0; i < 100 && event.round().block() == 0; ++i) {
      event.mutable_round()->add_predictions(first <= i && i < end ? 0 : 1);
      if (stores_correct)
        event.mutable_round()->add_correct(first <= i && i < end);
    }
  }
  return run;
}

TEST(GateTest, AFallInAccuracyFailsWhateverTheTimeDid) {
  for (const bool stored : {true, false}) {
    const auto outcome = [&](int first, int end) {
      return Gate(Classifier(1, 0, 90, stored), Classifier(0.5, first, end))
          .outcome;
    };
    EXPECT_EQ(outcome(0, 11), model::GateOutcome::kRegressed);
    // Eight flips one way are no chance, though two such shares could be.
    EXPECT_EQ(outcome(0, 82), model::GateOutcome::kRegressed);
    EXPECT_EQ(outcome(15, 97), model::GateOutcome::kUndecided);
    EXPECT_EQ(outcome(0, 89), model::GateOutcome::kPassed);
    EXPECT_EQ(outcome(5, 95), model::GateOutcome::kPassed);
  }
  const std::string text = text::ChangesText(
      Gate(Classifier(1, 0, 90), Classifier(1, 0, 11)), false);
  EXPECT_THAT(text, HasSubstr("lost 79 and gained 0"));
  EXPECT_THAT(text, HasSubstr("Failed: accuracy is worse in 1 case."));
}

// Without each group of inputs its score is `sway` higher or lower.
v1::RunRecord Segmenter(double score, double sway, int inputs = 100) {
  v1::RunRecord run = RunOfModel(1, "a", "8x8");
  for (v1::Event& event : *run.mutable_devices(0)->mutable_events()) {
    if (!event.has_round()) continue;
    v1::Round& round = *event.mutable_round();
    (*round.mutable_metrics())["mean_iou"] = score;
    (*round.mutable_metrics())["accuracy_inputs"] = inputs;
    for (int group = 0; group < 10; ++group)
      round.add_left_out(score + (group % 2 == 0 ? sway : -sway));
  }
  return run;
}

TEST(GateTest, AFallInMeanIouIsWeighedAgainstTheLuckOfTheInputs) {
  const auto outcome = [](const v1::RunRecord& fresh) {
    return Gate(Segmenter(0.7, 0), fresh).outcome;
  };
  EXPECT_EQ(outcome(Segmenter(0.7, 0)), model::GateOutcome::kPassed);
  EXPECT_EQ(outcome(Segmenter(0.69, 0.0005)), model::GateOutcome::kRegressed);
  EXPECT_EQ(outcome(Segmenter(0.699, 0.0005)), model::GateOutcome::kPassed);
  EXPECT_EQ(outcome(Segmenter(0.65, 0.02)), model::GateOutcome::kUndecided);
  EXPECT_EQ(outcome(Segmenter(0.7, 0, 90)), model::GateOutcome::kUndecided);
}

TEST(GateTest, AccuraciesOfOtherInputsLeaveItUndecided) {
  v1::RunRecord other = Classifier(1, 0, 90);
  other.mutable_plan()
      ->mutable_job()
      ->mutable_cases(0)
      ->mutable_task()
      ->set_source_digest("other");
  EXPECT_EQ(Gate(Classifier(1, 0, 90), other).outcome,
            model::GateOutcome::kUndecided);
}

v1::RunRecord Consuming(uint64_t bytes, double watts) {
  v1::RunRecord run = RunOf(1);
  for (v1::Event& event : *run.mutable_devices(0)->mutable_events()) {
    if (!event.has_round()) continue;
    v1::Round& round = *event.mutable_round();
    round.set_peak_memory_bytes(bytes);
    round.set_sampling_at_s(0);
    for (int i = 0; i < 10 && watts > 0; ++i) {
      round.mutable_telemetry()->mutable_sensor()->add_at_s(0.1 * i);
      round.mutable_telemetry()->mutable_sensor()->add_watts(watts);
    }
  }
  return run;
}

TEST(GateTest, GatesMemoryAndEnergyOnRequest) {
  constexpr model::GateRules kMemory{.fail_above = 0.05, .memory = true};
  constexpr model::GateRules kEnergy{.fail_above = 0.05, .energy = true};
  const v1::RunRecord before = Consuming(100, 5);
  EXPECT_EQ(Gate(before, Consuming(200, 10)).outcome,
            model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(before, Consuming(106, 5), kMemory).outcome,
            model::GateOutcome::kRegressed);
  EXPECT_EQ(Gate(before, Consuming(104, 10), kMemory).outcome,
            model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(before, Consuming(100, 6), kEnergy).outcome,
            model::GateOutcome::kRegressed);
  EXPECT_EQ(Gate(before, Consuming(200, 5), kEnergy).outcome,
            model::GateOutcome::kPassed);
  EXPECT_EQ(Gate(before, Consuming(100, 0), kEnergy).outcome,
            model::GateOutcome::kUndecided);
}

TEST(GateTest, AnotherKernelsTimesAreNoDriftForAFigureEither) {
  const auto worse = [](double factor) {
    v1::RunRecord before = WithOtherKernel(Consuming(100, 5), factor);
    v1::Round& round =
        *before.mutable_devices(0)->mutable_events(1)->mutable_round();
    for (double& watts :
         *round.mutable_telemetry()->mutable_sensor()->mutable_watts())
      watts *= 1.001;
    return Gate(before, Consuming(100, 6), {.fail_above = 0.05, .energy = true})
        .list.front()
        .figures.at(0)
        .worse->interval.value();
  };
  for (const double factor : {0.3, 3.0}) {
    EXPECT_GT(worse(factor).low, 1.1);
    EXPECT_LT(worse(factor).high, 1.3);
  }
}

model::Changes Paired(const std::vector<double>& factors) {
  v1::RunRecord run = EmptyRun();
  AddCase(run, "old", "pair");
  AddCase(run, "new", "pair").set_against_case_id("old");
  std::vector<double> times = {1, 2, 1.5, 3, 1.2, 2.5, 1};
  v1::DeviceRecord& device = AddDevice(run, "nano");
  for (v1::Round* round : AddOk(device, "old", times)) round->set_charged_s(2);
  for (size_t i = 0; i < times.size(); ++i) times[i] *= factors[i];
  AddOk(device, "new", times);
  return gate::CompareVariants(analysis::Summarize(run), kFivePercent);
}

TEST(GateTest, PairingSeesThroughWhatDisturbsBoth) {
  const model::Changes changes = Paired(Around(1.1));
  EXPECT_EQ(changes.outcome, model::GateOutcome::kRegressed);
  EXPECT_DOUBLE_EQ(changes.list.front().shift->ratio.value, 1.1);
  EXPECT_EQ(FirstVerdict(Paired(Around(1))), "same");
}

TEST(GateTest, RemarksOnSlowRoundsThatTheMedianHides) {
  EXPECT_THAT(text::ChangesText(Paired({1, 1, 1, 9, 1, 1, 1}), false),
              HasSubstr("1 new round took over twice as long"));
}

TEST(GateTest, AnUndecidedPairSaysHowMuchLongerWouldSettleIt) {
  const model::Changes changes = Paired({1, 1.1, 0.9, 1.05, 0.95, 1.1, 0.9});
  EXPECT_EQ(changes.outcome, model::GateOutcome::kUndecided);
  // The interval reaches almost three times as far as the limit.
  EXPECT_EQ(wording::TimeToSettle(changes.list.front()), Seconds(2 * 56));
  EXPECT_THAT(text::ChangesText(changes, false),
              HasSubstr("(63 rounds in place of 7)"));
}

model::CaseHistory Trace(const std::vector<model::Observation>& seen) {
  return gate::TraceHistory({{"nano", "add"}, "add", seen});
}

TEST(HistoryTest, FindsAStepAndWhatChangedOnTheBoardThere) {
  const Board slow{.reference_s = 1.5e-4, .power_mode = "5W"};
  model::Observation failed = Seen(1);
  failed.status = v1::CASE_FAILED;
  failed.time.reset();
  const model::CaseHistory history =
      Trace({Seen(1), Seen(1.01), Seen(0.99), failed, Seen(1.5, slow),
             Seen(1.49, slow), Seen(1.51, slow)});
  ASSERT_EQ(history.change_points.size(), 1);
  const model::ChangePoint& change = history.change_points.front();
  EXPECT_EQ(change.point, 4);
  EXPECT_DOUBLE_EQ(change.ratio, 1.5);
  EXPECT_FALSE(change.provisional);
  EXPECT_THAT(
      text::HistoryText({history}, false),
      HasSubstr("power mode MAXN → 5W; the reference kernel moved +50%"));
}

TEST(HistoryTest, ALoneOddRunIsNoChangeUnlessItIsTheLatest) {
  std::vector<model::Observation> seen(8, Seen(1));
  seen[3] = Seen(2);
  EXPECT_THAT(Trace(seen).change_points, IsEmpty());
  seen.push_back(Seen(2));
  ASSERT_THAT(Trace(seen).change_points, Not(IsEmpty()));
  EXPECT_TRUE(Trace(seen).change_points.front().provisional);
}

}  // namespace
}  // namespace boardbench

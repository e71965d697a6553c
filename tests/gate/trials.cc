#include "tests/gate/trials.h"

#include <array>
#include <memory>

#include "common/stats/stopping_rule.h"
#include "reports/analysis/gate/changes.h"
#include "reports/analysis/gate/shift.h"
#include "reports/analysis/measure/observation.h"

namespace boardbench {
namespace {

constexpr stats::StoppingRule kRule{.precision = 0.02,
                                    .budget = Seconds(20),
                                    .min_rounds = 6,
                                    .max_rounds = 1000};
// At that budget a round samples for half a second, whatever its work.
constexpr Seconds kRoundCost{0.52};

void AddRound(NoisyMachine& machine, double work, stats::Evidence& evidence) {
  evidence.rounds.push_back(work * machine.Round());
  evidence.spent += kRoundCost;
}

model::Shift MeasurePair(NoisyMachine& machine, double work) {
  machine.BeginRun();
  std::array<stats::Evidence, 2> pair;
  do {
    machine.BeginBlock(2);
    AddRound(machine, 1, pair[0]);
    AddRound(machine, work, pair[1]);
  } while (stats::DecideStop(kRule, pair) == stats::StopDecision::kContinue);
  return {.ratio = stats::EstimatePairedRatio(pair[1].rounds, pair[0].rounds),
          .rounds = pair[0].rounds.size()};
}

model::Observation MeasureRun(NoisyMachine& machine, double work, bool blind) {
  machine.BeginRun();
  std::array<stats::Evidence, 1> alone;
  std::vector<double> references;
  do {
    machine.BeginBlock(1);
    const double reference = machine.Reference();
    references.push_back(blind ? 1 : reference);
    AddRound(machine, work, alone[0]);
  } while (stats::DecideStop(kRule, alone) == stats::StopDecision::kContinue);
  return ObservationOf(alone[0].rounds, references);
}

model::Shift MeasureRuns(NoisyMachine& machine, double work,
                         const Trial& trial) {
  std::vector<model::Observation> past;
  for (size_t i = 0; i <= trial.history; ++i)
    past.push_back(MeasureRun(machine, 1, trial.blind));
  return gate::ShiftAcrossRuns(past.back(),
                               MeasureRun(machine, work, trial.blind), past);
}

void Count(model::Changes& changes, double work, Tally& tally) {
  gate::JudgeChanges(changes);
  bool alarm = false;
  for (size_t i = work == 1 ? 0 : 1; i < changes.list.size(); ++i) {
    const model::ChangeVerdict verdict = changes.list[i].verdict;
    alarm |= verdict == model::ChangeVerdict::kFaster ||
             verdict == model::ChangeVerdict::kSlower;
  }
  tally.false_alarms += alarm;
  tally.slower += changes.list.front().verdict == model::ChangeVerdict::kSlower;
  tally.faster += changes.list.front().verdict == model::ChangeVerdict::kFaster;
}

// Against the last of `past`.
void CountReplay(const std::vector<model::Observation>& past,
                 std::vector<double> rounds,
                 const std::vector<double>& references, double work,
                 Tally& tally) {
  for (double& time : rounds) time *= work;
  model::Changes changes;
  changes.list.push_back(
      {.shift = gate::ShiftAcrossRuns(
           past.back(), ObservationOf(rounds, references), past)});
  Count(changes, work, tally);
}

}  // namespace

model::Observation ObservationOf(const std::vector<double>& rounds,
                                 const std::vector<double>& references) {
  static const auto occasion = std::make_shared<const model::Occasion>();
  return {.occasion = occasion,
          .status = v1::CASE_OK,
          .rounds = rounds.size(),
          .time = stats::EstimateMedian(rounds),
          .reference = stats::EstimateMedian(references),
          .ends = measure::EndsOf(rounds),
          .reference_ends = measure::EndsOf(references)};
}

Tally RunTrials(const NoiseModel& model, const Trial& trial) {
  Tally tally;
  for (int seed = 1; seed <= kTrials; ++seed) {
    NoisyMachine machine(model, seed);
    model::Changes changes;
    for (size_t i = 0; i < trial.cases; ++i) {
      const double work = i == 0 ? trial.work : 1;
      changes.list.push_back(
          {.shift = trial.paired ? MeasurePair(machine, work)
                                 : MeasureRuns(machine, work, trial)});
    }
    Count(changes, trial.work, tally);
  }
  return tally;
}

Tally Replay(const Recorded& rounds, const Recorded& references, double work) {
  Tally tally;
  std::vector<model::Observation> past;
  for (size_t run = 1; run < rounds.size(); ++run) {
    past.push_back(ObservationOf(rounds[run - 1], references[run - 1]));
    CountReplay(past, rounds[run], references[run], work, tally);
  }
  return tally;
}

Tally ReplayAnyTwo(const Recorded& rounds, const Recorded& references,
                   double work) {
  Tally tally;
  for (size_t old = 0; old < rounds.size(); ++old) {
    const std::vector past = {ObservationOf(rounds[old], references[old])};
    for (size_t run = 0; run < rounds.size(); ++run) {
      if (run != old)
        CountReplay(past, rounds[run], references[run], work, tally);
    }
  }
  return tally;
}

}  // namespace boardbench

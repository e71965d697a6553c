#include "tests/reports/gate/trials.h"

#include <algorithm>
#include <map>
#include <variant>
#include <vector>

#include "agent/jobs/schedule.h"
#include "coordinator/plan/question.h"
#include "coordinator/suite/suite_settings.h"
#include "reports/analysis/gate/matching.h"
#include "reports/analysis/measure/observation.h"
#include "reports/analysis/summarize.h"
#include "tests/reports/records.h"

namespace boardbench {
namespace {

constexpr model::GateRules kRules{.fail_above = 0.05};

void MakeInto(Baseline baseline, v1::DeviceRecord& device) {
  if (baseline == Baseline::kPresent) return;
  // The first kernel did so much more arithmetic.
  constexpr double kFirstKernel = 3.56;
  for (v1::Event& event : *device.mutable_events()) {
    if (event.has_job_started())
      event.mutable_job_started()->set_reference_kernel_version(1);
    if (!event.has_round()) continue;
    v1::Round& round = *event.mutable_round();
    if (baseline == Baseline::kNoKernel) {
      round.clear_reference_kernel_s();
    } else {
      round.set_reference_kernel_s(kFirstKernel * round.reference_kernel_s());
      round.clear_cpu_s();
      round.clear_preemptions();
    }
  }
}

class Laboratory {
 public:
  Laboratory(const Recording& recording, const Trial& trial, int seed)
      : recording_(recording), trial_(trial), random_(seed) {}

  // Shuffled, and all of one kind.
  std::vector<size_t> DrawRuns() {
    const std::string kind =
        trial_.kind.empty() ? recording_[random_() % recording_.size()].kind
                            : trial_.kind;
    std::vector<size_t> runs;
    for (size_t i = 0; i < recording_.size(); ++i) {
      const RecordedRun& run = recording_[i];
      if (run.kind == kind &&
          run.beside_neighbour ==
              trial_.beside_neighbour.value_or(run.beside_neighbour))
        runs.push_back(i);
    }
    std::shuffle(runs.begin(), runs.end(), random_);
    return runs;
  }

  // Adds a device that plays one run for each group, or case without one.
  // `changed` has the trial's work.
  void Measure(const std::vector<size_t>& runs, const std::string& changed,
               v1::RunRecord& record) {
    v1::Job& job = *record.mutable_plan()->mutable_job();
    job.set_shuffle_seed(random_());
    std::map<std::string, Playback> playbacks;
    const auto source = [](const v1::Case& spec) {
      return spec.group().empty() ? spec.id() : spec.group();
    };
    for (const v1::Case& spec : job.cases()) {
      if (!playbacks.contains(source(spec)))
        playbacks.try_emplace(source(spec), recording_, runs[playbacks.size()],
                              random_);
    }
    v1::DeviceRecord& device =
        AddDevice(record, std::to_string(record.devices_size()));
    device.add_events()->mutable_job_started()->mutable_facts()->set_board(
        "twin");
    jobs::Schedule schedule(job);
    while (const auto step = schedule.Next()) {
      v1::Event& event = *device.add_events();
      if (const auto* due = std::get_if<jobs::Schedule::RoundToRun>(&*step)) {
        const v1::Case& spec = *due->job_case;
        *event.mutable_round() =
            playbacks.at(source(spec))
                .Next(spec.id() == changed ? trial_.work : 1);
        event.mutable_round()->set_case_id(spec.id());
        event.mutable_round()->set_block(due->block);
        spent_ += Seconds(event.round().charged_s());
      } else {
        *event.mutable_case_finished() = std::get<v1::CaseFinished>(*step);
      }
      schedule.Apply(event);
    }
  }

  model::Changes Paired() {
    v1::RunRecord record = EmptyRun();
    std::vector<size_t> runs;
    for (size_t i = 0; i < trial_.cases; ++i) {
      const std::string number = std::to_string(i);
      AddDefaultCase(record, "old " + number, number);
      AddDefaultCase(record, number, number)
          .set_against_case_id("old " + number);
      runs.push_back(DrawRuns().front());
    }
    plan::Plan plan{.job = record.plan().job()};
    v1::Question question;
    question.set_limit(kRules.limit());
    plan::AskOfPairs(question, {{.name = "0"}}, plan);
    *record.mutable_plan()->mutable_job() = plan.job;
    Measure(runs, "0", record);
    return gate::CompareVariants(analysis::Summarize(std::move(record)),
                                 kRules);
  }

  // No recorded run plays two parts for one case.
  model::Changes AcrossRuns() {
    std::vector<std::vector<size_t>> drawn(trial_.cases);
    for (std::vector<size_t>& runs : drawn) runs = DrawRuns();
    std::vector<gate::ObservedRun> observed;
    for (size_t run = 0; run < trial_.history + 2; ++run) {
      v1::RunRecord record = EmptyRun();
      record.mutable_plan()->set_run_id(std::to_string(run));
      std::vector<size_t> runs;
      for (size_t i = 0; i < trial_.cases; ++i) {
        AddDefaultCase(record, std::to_string(i));
        runs.push_back(drawn[i].at(run));
      }
      Measure(runs, run > trial_.history ? "0" : "", record);
      if (run <= trial_.history)
        MakeInto(trial_.baseline, *record.mutable_devices(0));
      observed.push_back(
          {record.plan(),
           {{"0", measure::Observe(record.plan(), record.devices(0))}}});
    }
    const gate::PastRuns past = [&](const model::SeriesKey& key) {
      std::vector<model::Observation> seen;
      for (size_t run = 0; run <= trial_.history; ++run)
        seen.push_back(observed[run]
                           .devices.front()
                           .second[std::stoul(key.case_id)]
                           .observation);
      return seen;
    };
    return gate::CompareRuns(observed[trial_.history], observed.back(), past,
                             kRules);
  }

  static v1::Case& AddDefaultCase(v1::RunRecord& record, const std::string& id,
                                  const std::string& group = "") {
    v1::Case& spec = AddCase(record, id, group);
    *spec.mutable_settings() = suite::DefaultSettings();
    return spec;
  }

  Seconds spent() const { return spent_; }

 private:
  const Recording& recording_;
  Trial trial_;
  std::mt19937_64 random_;
  Seconds spent_{};
};

}  // namespace

Tally RunTrials(const Recording& recording, const Trial& trial, int count) {
  Tally tally;
  std::vector<double> times;
  for (int seed = 1; seed <= count; ++seed) {
    Laboratory laboratory(recording, trial, seed);
    const model::Changes changes =
        trial.paired ? laboratory.Paired() : laboratory.AcrossRuns();
    tally.false_alarms +=
        std::ranges::any_of(changes.list, [&](const model::Change& change) {
          return change.verdict == model::ChangeVerdict::kSlower &&
                 (trial.work == 1 || change.case_id != "0");
        });
    tally.passed += changes.outcome == model::GateOutcome::kPassed;
    tally.undecided += changes.outcome == model::GateOutcome::kUndecided;
    tally.failed += changes.outcome == model::GateOutcome::kRegressed;
    times.push_back(laboratory.spent().count());
  }
  return {tally.false_alarms / count, tally.passed / count,
          tally.undecided / count, tally.failed / count,
          Seconds(stats::Median(times))};
}

double TwinsToldApart(const Recording& recording, int count) {
  constexpr size_t kTwins = 6;
  double told = 0;
  for (int seed = 1; seed <= count; ++seed) {
    Laboratory laboratory(recording, {.beside_neighbour = seed % 2 == 0}, seed);
    const std::vector<size_t> runs = laboratory.DrawRuns();
    v1::RunRecord record = EmptyRun();
    Laboratory::AddDefaultCase(record, "case");
    for (size_t i = 0; i < kTwins; ++i)
      laboratory.Measure({runs.at(i)}, "", record);
    const model::Report report = analysis::Summarize(std::move(record));
    told +=
        !report.fleet.odd_boards.empty() ||
        report.fleet.score->ranked.back().place != 1 ||
        std::ranges::any_of(report.results, [](const model::Result& result) {
          return result.against_fastest &&
                 result.against_fastest->verdict != model::Verdict::kTie;
        });
  }
  return told / count;
}

}  // namespace boardbench

#include "tests/reports/made_up/made_up_run.h"

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "reports/analysis/gate/history.h"
#include "reports/analysis/summarize.h"
#include "tests/reports/made_up/load_whole.h"
#include "tests/reports/made_up/made_up_boards.h"
#include "tests/reports/made_up/made_up_cases.h"
#include "tests/reports/made_up/made_up_language.h"

namespace boardbench {
namespace {

constexpr int64_t kFirstDayUnixS = 1'767'225'600;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr int kMostRounds = 14;

std::string Spiked(const MadeUp& shape, const std::string& text) {
  return shape.hostile ? absl::StrCat(kHostileText, text) : text;
}

v1::RunPlan MakePlan(const MadeUp& shape) {
  v1::RunPlan plan;
  plan.set_run_id(absl::StrCat("made-up-", shape.seed));
  plan.set_started_unix_s(kFirstDayUnixS +
                          kSecondsPerDay *
                              static_cast<int64_t>(shape.seed % 10'000));
  plan.set_coordinator_version("0.1.0");
  plan.set_suite_name(Spiked(shape, "made-up"));
  plan.set_suite_text(
      Spiked(shape, "# No board ran this: every figure is invented.\n"));
  plan.set_label(Spiked(shape, ""));
  for (const char* word : {"boardbench", "run"}) plan.add_command(word);
  plan.add_command(plan.suite_name());
  v1::Job& job = *plan.mutable_job();
  job.set_id(plan.run_id());
  job.set_shuffle_seed(shape.seed);
  for (v1::Case& spec :
       shape.language ? MakeUpLanguageCases() : MakeUpCases(shape.cases)) {
    spec.set_name(Spiked(shape, spec.name()));
    spec.set_label(Spiked(shape, spec.label()));
    if (spec.has_task()) spec.mutable_task()->set_name(spec.name());
    *job.add_cases() = std::move(spec);
  }
  return plan;
}

v1::DeviceRecord Describe(const MadeUp& shape, int index) {
  const MadeUpBoard board(index, shape.devices, shape.seed);
  v1::DeviceRecord device;
  device.set_name(Spiked(shape, board.name()));
  // Spreadsheets take each of these for the start of a formula.
  if (shape.hostile) device.mutable_name()->front() = "=+-@"[index % 4];
  device.set_address(board.name() + ".invalid:7070");
  device.add_tags(Spiked(shape, board.model().name));
  device.set_price(board.model().price);
  if (shape.failures && index > 0 && index == shape.devices - 1) {
    device.mutable_given_up()->set_unfinished_status(v1::CASE_UNREACHABLE);
    device.mutable_given_up()->set_reason("the connection was lost");
  }
  return device;
}

v1::CaseFinished Outcome(const MadeUp& shape, const MadeUpBoard& board,
                         const v1::Case& spec, int serial) {
  v1::CaseFinished finished;
  finished.set_case_id(spec.id());
  const auto fail = [&](v1::CaseStatus status, const std::string& reason) {
    finished.set_status(status);
    finished.set_reason(Spiked(shape, reason) +
                        (shape.hostile ? "\xff\xfe" : ""));
  };
  if (spec.backend() == "cuda" && board.model().gpu_flops == 0) {
    fail(v1::CASE_UNSUPPORTED, "no CUDA driver");
  } else if (shape.failures && serial % 97 == 2) {
    fail(v1::CASE_FAILED, "the runner crashed; its last words:\nout of memory");
  } else if (shape.failures && serial % 97 == 27) {
    fail(v1::CASE_WRONG, "the output is off by 0.25");
  } else if (shape.failures && serial % 97 == 40) {
    fail(v1::CASE_TIMEOUT, "a round took more than 10 min");
  } else {
    finished.set_status(v1::CASE_OK);
    finished.set_stop_reason(v1::STOP_PRECISION);
  }
  return finished;
}

void Spike(v1::Round& round) {
  (*round.mutable_metrics())[kHostileText] = -1;
  (*round.mutable_details())[kHostileText] = kHostileText;
  if (round.metrics().contains("accuracy")) {
    (*round.mutable_caveats())["fallback"] = kHostileText;
  }
}

v1::DeviceRecord MakeDevice(const MadeUp& shape, const v1::Job& job,
                            int index) {
  v1::DeviceRecord device = Describe(shape, index);
  MadeUpBoard board(index, shape.devices, shape.seed);
  const auto add = [&]() -> v1::Event& {
    v1::Event& event = *device.add_events();
    event.set_epoch("made-up");
    event.set_job_id(job.id());
    event.set_sequence(device.events_size());
    return event;
  };
  v1::JobStarted& started = *add().mutable_job_started() = board.Start();
  started.mutable_facts()->set_os(Spiked(shape, "Made-up Linux"));
  const int blocks =
      device.has_given_up() ? kMostRounds / 2 + 1 : kMostRounds + 1;
  for (int block = 0; block < blocks; ++block) {
    for (int i = 0; i < job.cases_size(); ++i) {
      const v1::CaseFinished end =
          Outcome(shape, board, job.cases(i), index * shape.cases + i);
      // From 6 to 14, and the same for a pair of variants.
      const int rounds =
          end.status() == v1::CASE_OK ? 6 + (i / 2 + index) % 9 : 0;
      if (block == rounds) *add().mutable_case_finished() = end;
      if (block >= rounds) continue;
      v1::Round& round = *add().mutable_round() =
          board.RunRound(job.cases(i), block, shape.round_s);
      if (shape.failures && index == 1 && i == 0 && !round.guesses().empty())
        MakeUpGuesses(0, 40, round);
      if (shape.hostile) Spike(round);
    }
  }
  if (!device.has_given_up()) add().mutable_job_finished();
  return device;
}

model::Series MakeUpPast(const MadeUp& shape, const model::Report& report,
                         size_t index) {
  const stats::Estimate& today = report.MeasurementAt(index).time;
  const v1::Case& spec = report.CaseAt(index);
  model::Series series{{report.results[index].device, spec.id()}, spec.label()};
  for (int day = 0; day < shape.days; ++day) {
    const bool before = report.DeviceOf(index) == 0 && day < shape.days / 2;
    model::Occasion occasion{
        .run_id = absl::StrCat("made-up-day-", day),
        .started_unix_s = report.plan().started_unix_s() -
                          kSecondsPerDay * (shape.days - 1 - day),
        .label = Spiked(shape, "nightly")};
    occasion.facts.set_kernel(Spiked(shape, before ? "4.9.0" : "5.10.0"));
    const double time =
        today.value * (before ? 0.8 : 1) * (1 + 0.004 * (day * 3 % 5 - 2));
    series.observations.push_back(
        {.occasion =
             std::make_shared<const model::Occasion>(std::move(occasion)),
         .status = v1::CASE_OK,
         .rounds = 6,
         .time =
             stats::Estimate{time, stats::Interval{0.98 * time, 1.02 * time}}});
  }
  return series;
}

}  // namespace

model::LazyRun MakeUpLazyRun(const MadeUp& shape) {
  model::LazyRun run;
  const v1::RunPlan& plan = *run.outline.mutable_plan() = MakePlan(shape);
  run.outline.set_finished_unix_s(plan.started_unix_s() + 600);
  for (int i = 0; i < shape.devices; ++i) {
    *run.outline.add_devices() = Describe(shape, i);
  }
  run.load = [shape, job = plan.job()](size_t device) {
    return MakeDevice(shape, job, static_cast<int>(device));
  };
  return run;
}

v1::RunRecord MakeUpRun(const MadeUp& shape) {
  return LoadWhole(MakeUpLazyRun(shape)).value();
}

model::Report MakeUpReport(const MadeUp& shape) {
  model::Report report =
      analysis::Summarize(std::vector{MakeUpLazyRun(shape)}).value();
  for (size_t i = 0; shape.days > 0 && i < report.results.size(); ++i) {
    if (report.results[i].status == v1::CASE_OK)
      report.histories.push_back(
          gate::TraceHistory(MakeUpPast(shape, report, i)));
  }
  return report;
}

}  // namespace boardbench

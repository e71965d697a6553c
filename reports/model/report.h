// What a run found. Every format renders this one model.
//
// Text in it is as it arrived, so it may hold any bytes: a renderer makes it
// safe. Numbers are finite, except within rounds and specs.
#ifndef BOARDBENCH_REPORTS_MODEL_REPORT_H_
#define BOARDBENCH_REPORTS_MODEL_REPORT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "common/stats/interval.h"
#include "proto/device.pb.h"
#include "proto/event.pb.h"
#include "proto/job.pb.h"
#include "proto/record.pb.h"
#include "reports/model/ailment.h"
#include "reports/model/board_state.h"
#include "reports/model/decision.h"
#include "reports/model/finding.h"
#include "reports/model/fleet_summary.h"
#include "reports/model/history.h"
#include "reports/model/language.h"
#include "reports/model/load.h"
#include "reports/model/rare.h"
#include "reports/model/rounds.h"
#include "reports/model/score.h"
#include "reports/model/task.h"
#include "reports/model/verdict.h"
#include "reports/model/warning.h"

namespace boardbench::model {

struct Phase {
  std::string name;
  Seconds time{};
};

struct Metric {
  std::string name;
  double value = 0;
  // An amount of work over the median time, not a figure from the runner.
  bool is_rate = false;
  // As the suite gives them, or empty. `better` is "higher" or "lower".
  std::string unit;
  std::string better;
};

// A time that this share of single operations stayed within.
struct Percentile {
  int percent = 0;
  Seconds time{};
};

// What one operation asked of an accelerator: see v1::Round.
struct AcceleratorCalls {
  double launches = 0;
  double syncs = 0;
  double copies = 0;
  double bytes_copied = 0;
  // In the phases of those names.
  double upload_bytes = 0;
  double download_bytes = 0;
  // The host's time in each kind of call, and that whole operation's.
  Seconds launching{};
  Seconds copying{};
  Seconds waiting{};
  Seconds profiled{};
};

// The GPU, while a user's command ran.
struct WatchedGpu {
  double load = 0;
  // In one round.
  double readings = 0;
  bool always_idle = false;
};

// The caveats that reports act on, in the words of whoever gave them.
struct KnownCaveats {
  Rare<std::string> fallback;
  Rare<std::string> gpu_unused;
  Rare<std::string> cleanup;
  Rare<std::string> outputs;
  Rare<std::string> timing_only;
  // An input that steers a model's work was made up.
  Rare<std::string> made_up_input;
  Rare<std::string> partial_accuracy;
  Rare<std::string> doubtful_accuracy;
  // A language model's server ignores some that the CPU has.
  Rare<std::string> vector_instructions;
  Rare<std::string> swapping;
};

// What a result's rounds add up to. Figures are medians over the rounds.
struct Measurement {
  // Seconds per operation.
  stats::Estimate time;
  // The same, for ranking it among other devices' results: its interval also
  // allows for the luck of a whole run, and for the report's other comparisons.
  stats::Estimate standing;
  // User and system time of one, if every round has it.
  std::optional<Seconds> cpu;
  // Those of p50, p90 and p99 that the samples of all rounds support. With
  // `interval` or `streams`, they are the worst stream's, from arrival.
  std::vector<Percentile> percentiles;
  // In the order in which they happen.
  std::vector<Phase> phases;
  // The sum of the phases.
  std::optional<Seconds> cold;
  std::optional<Seconds> inputs;
  std::optional<uint64_t> peak_memory_bytes;
  uint64_t batch = 1;
  // By name, with w2 before w10.
  std::vector<Metric> metrics;

  // As the rounds have them, only to be shown. Where rounds disagree on a
  // detail, it has all their values, joined by ", ".
  std::map<std::string, double> counters;
  std::map<std::string, std::string> details;
  std::map<std::string, std::string> caveats;

  // What those say that steers a report.
  Rare<AcceleratorCalls> calls;
  Rare<WatchedGpu> gpu;
  // Of a command's whole run, what its own stopwatch leaves out.
  std::optional<Seconds> outside;
  // What was really used, where the runner tells.
  std::optional<std::string> threads;
  std::optional<std::string> arithmetic;
  std::string why_unverified;
  KnownCaveats known_caveats;

  // A model's. The first leads.
  std::vector<ModelScore> scores;
  // Its output is a list, but nothing says that it is one of classes.
  bool no_classes = false;

  // As in RoundReport.
  std::vector<int32_t> predictions;
  std::vector<int32_t> boxes;
  std::vector<int32_t> masks;
  std::vector<double> left_out;
  // A v1::Profile with layers, or empty. It is serialised, since a fleet has
  // many.
  std::string profile;
  // A whole inference while its layers were timed; 0 if it is unknown.
  Seconds profiled{};
  std::string why_no_layers;
  // The first round's.
  std::string input_digest;
  bool inputs_vary = false;
  // Every round's output passed a check.
  bool verified = false;
  BoardState board;
  Load load;
  // A language model's.
  Rare<LanguageFigures> language;
};

// One case on one device.
struct Result {
  std::string device;
  // Index into Report::cases.
  size_t case_index = 0;
  v1::CaseStatus status = v1::CASE_CANCELLED;
  Reason reason;
  v1::StopReason stop_reason = v1::STOP_REASON_UNSPECIFIED;

  // It is unsupported along with its whole back end: see MissingBackend.
  bool backend_missing = false;
  // The case was not for this device, or in a report of several runs, not in
  // its run. It then also counts as unsupported and backend_missing, which
  // hides it.
  bool not_run = false;

  // The files that came back.
  std::vector<v1::OutputFile> outputs;

  // In the order they ran, and each one's median sample in seconds. A wrong
  // result has none.
  Rounds rounds;
  std::vector<double> round_medians;
  std::vector<RoundTimes> round_times;
  // Always there when ok; when cancelled, unreachable or running, if there are
  // rounds.
  Rare<Measurement> measurement;

  // With the same case on the device that ran it fastest.
  std::optional<Comparison> against_fastest;
  // With its old variant, else its group's first case, on the same device and
  // paired by block.
  std::optional<Comparison> against_group;
};

// The run has not ended, and nor has the case.
inline bool IsPending(v1::CaseStatus status) {
  return status == v1::CASE_RUNNING || status == v1::CASE_QUEUED;
}

// It has no time, and nothing went wrong.
inline bool IsHarmless(v1::CaseStatus status) {
  return status == v1::CASE_UNSUPPORTED || IsPending(status);
}

// It ran, and went wrong. The other faults are the lab's.
inline bool IsBroken(v1::CaseStatus status) {
  return status == v1::CASE_WRONG || status == v1::CASE_FAILED ||
         status == v1::CASE_TIMEOUT;
}

struct ReportedCase {
  // Its label is never empty.
  v1::Case spec;
  // The commonest among its results.
  std::string input_digest;
  // Indexes into Report::results, fastest first: those that are ok, had those
  // inputs, and kept up with one load.
  std::vector<size_t> ranking;
};

// A back end whose every case a device turned down. Reports give it one line,
// in place of a row for each case.
struct MissingBackend {
  std::string backend;
  Reason reason;
  size_t cases = 0;
};

struct ReportedRun {
  // With its label, git commit and command, and the cases as that run had them.
  v1::RunPlan plan;
  std::optional<int64_t> finished_unix_s;
  // For each of the plan's cases, its index into Report::cases.
  std::vector<size_t> cases;
};

struct ReportedDevice {
  // Unique in the report: "nano-1 (LABEL)" if several runs have a nano-1.
  std::string name;
  // What its own run called it.
  std::string own_name;
  // Index into Report::runs.
  size_t run = 0;
  std::optional<double> price;
  // May be empty.
  std::string currency;
  std::string address;
  std::vector<std::string> tags;
  // Absent if the job never started there.
  std::optional<v1::DeviceFacts> facts;
  std::string agent_version;
  size_t agent_restarts = 0;
  // As the job found it.
  std::vector<Ailment> ailments;
  // What they were diagnosed from.
  v1::Checkup checkup;
  std::string not_restored;
  uint32_t reference_kernel_version = 0;
  std::vector<MissingBackend> missing_backends;
};

struct Report {
  // In the order given. There is at least one.
  std::vector<ReportedRun> runs;

  std::vector<ReportedDevice> devices;
  // Index into `devices`, if the user chose one to compare the others with.
  std::optional<size_t> baseline;
  std::vector<ReportedCase> cases;
  // One for each device and case: see IndexOf().
  std::vector<Result> results;
  // Gravest kind first.
  std::vector<Warning> warnings;
  std::vector<SizeSweep> sweeps;
  std::vector<ReportedTask> tasks;
  // The headlines, then the rest; of each, what matters most comes first.
  std::deque<Finding> findings;
  FleetSummary fleet;
  // If there is a need.
  std::optional<Decision> decision;
  // How much wider intervals must be, to hold for all of the rankings at once.
  double widening = 1;
  // Of the cases that the store has more than one run of. Summarize leaves it
  // empty.
  std::vector<CaseHistory> histories;

  // The first run's.
  const v1::RunPlan& plan() const { return runs.front().plan; }

  bool any_ok() const {
    return std::ranges::count(results, v1::CASE_OK, &Result::status) > 0;
  }

  size_t IndexOf(size_t device, size_t case_index) const {
    return device * cases.size() + case_index;
  }
  size_t DeviceOf(size_t index) const { return index / cases.size(); }
  const v1::Case& CaseOf(const Result& result) const {
    return cases[result.case_index].spec;
  }
  const v1::Case& CaseAt(size_t index) const { return CaseOf(results[index]); }
  // The result must have one.
  const Measurement& MeasurementAt(size_t index) const {
    return *results[index].measurement;
  }
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_REPORT_H_

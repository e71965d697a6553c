// One result, cut down to what comparing it with other runs needs.
#ifndef BOARDBENCH_REPORTS_MODEL_OBSERVATION_H_
#define BOARDBENCH_REPORTS_MODEL_OBSERVATION_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "common/stats/interval.h"
#include "proto/device.pb.h"
#include "proto/event.pb.h"
#include "reports/model/rare.h"
#include "reports/model/reason.h"
#include "reports/model/score.h"

namespace boardbench::model {

// One device in one run.
struct Occasion {
  std::string run_id;
  int64_t started_unix_s = 0;
  std::string label;
  std::string git_commit;
  bool git_dirty = false;
  // Empty if the job never started there.
  v1::DeviceFacts facts;
  uint32_t reference_version = 0;
};

// A run at its least disturbed, with the waiting that neighbours caused taken
// off.
struct Calm {
  double fastest = 0;
  // The median of the rounds around which the reference kernel ran best.
  double typical = 0;
  // That kernel's best time.
  std::optional<double> reference_s;
  uint32_t reference_version = 0;
  // Its other end, which shows how far the board's speed moved during the run.
  double slowest = 0;
  // How much of it can depend on the speed of the processor.
  double exposure = 1;
};

// Of a language model, whose time is that of one token.
struct LanguageObservation {
  // Its precision and the start of its digest, such as "Q8_0 1a2b3c4d".
  std::string file;
  std::optional<stats::Estimate> ttft_s;
  std::optional<double> memory_bytes;
};

struct Observation {
  // Never null.
  std::shared_ptr<const Occasion> occasion;
  v1::CaseStatus status = v1::CASE_CANCELLED;
  uint32_t workload_version = 0;
  std::string input_digest;
  size_t rounds = 0;
  // Seconds per operation. There when the status is ok, and only then.
  std::optional<stats::Estimate> time;
  // Seconds for the agent's reference kernel, while the case was measured.
  std::optional<stats::Estimate> reference;
  // Of its Calm. Earlier releases stored them only from ten rounds on.
  std::optional<double> fastest_s;
  std::optional<double> fastest_reference_s;
  // Of a search. The time is that of so many streams at once.
  std::optional<size_t> max_streams;
  Rare<LanguageObservation> language;
};

// What results of different runs are matched by.
struct SeriesKey {
  std::string device;
  std::string case_id;

  bool operator==(const SeriesKey&) const = default;
};

// One case on one device over time.
struct Series {
  SeriesKey key;
  // The case's latest label.
  std::string label;
  // Oldest first.
  std::vector<Observation> observations;
};

// What the gate reads of a result's rounds, by round.
struct Trace {
  std::vector<uint32_t> blocks;
  std::vector<double> time_s;
  // These are 0 where they were not measured.
  std::vector<double> cpu_s;
  std::vector<double> preemptions;
  std::vector<double> reference_s;
  // And these NaN, or empty.
  std::vector<double> memory_bytes;
  std::vector<double> joules;
  std::map<std::string, std::vector<double>> metrics;
  Seconds spent{};
  // Across runs, that of the kernel which `reference_s` timed.
  uint32_t reference_version = 0;
  // The most CPU time that an operation took, if every round tells.
  std::optional<double> most_cpu_s;

  std::vector<ModelScore> scores;
  // A classifier's, by input. Earlier releases did not store `correct`.
  std::vector<int32_t> predictions;
  std::vector<bool> correct;
  // As in KnownCaveats.
  Rare<std::string> made_up_input;
  // As in Measurement.
  std::string profile;
};

// An observation with what the store does not keep of it.
struct ObservedResult {
  Observation observation;
  Reason reason;
  // Empty unless it is ok.
  Trace trace;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_OBSERVATION_H_

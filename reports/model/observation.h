// One result, cut down to what comparing it with other runs needs.
#ifndef BOARDBENCH_REPORTS_MODEL_OBSERVATION_H_
#define BOARDBENCH_REPORTS_MODEL_OBSERVATION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/stats/interval.h"
#include "proto/device.pb.h"
#include "proto/event.pb.h"
#include "reports/model/reason.h"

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

// The fastest of a run's rounds, and the one that nine in ten stay within.
struct Ends {
  double fast_s = 0;
  double slow_s = 0;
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
  std::optional<Ends> ends;
  std::optional<Ends> reference_ends;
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

// An observation with what the store does not keep of it.
struct ObservedResult {
  Observation observation;
  Reason reason;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_OBSERVATION_H_

// What Prometheus is told of a lab, or of a report: docs/reference/metrics.md.
//
// Text in it is as it arrived. What is absent was not measured.
#ifndef BOARDBENCH_REPORTS_RENDER_PROMETHEUS_SAMPLES_H_
#define BOARDBENCH_REPORTS_RENDER_PROMETHEUS_SAMPLES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/stats/interval.h"
#include "reports/model/history.h"
#include "reports/model/lab_now.h"

namespace boardbench::prometheus {

struct BoardSample {
  std::string device;
  std::optional<bool> up;
  // Empty in a report.
  std::string state;
  std::optional<int64_t> seen_unix_s;
  std::optional<size_t> queued_jobs;
  std::optional<double> celsius;
  std::optional<bool> throttled;
  std::optional<size_t> serious_findings;
};

struct StepSample {
  // The new time over the old.
  double ratio = 1;
  int64_t unix_s = 0;
};

// The latest result of one case on one device.
struct ResultSample {
  model::SeriesKey key;
  std::string label;
  v1::CaseStatus status = v1::CASE_CANCELLED;
  // When its run started.
  int64_t unix_s = 0;
  // These three are there only if it is ok.
  std::optional<stats::Estimate> time;
  std::optional<stats::Estimate> ttft;
  std::optional<size_t> max_streams;

  std::optional<StepSample> change;
  bool change_is_provisional = false;
  std::optional<StepSample> regression;
};

// The last night of one label.
struct NightSample {
  std::string label;
  std::string outcome;
  int64_t unix_s = 0;
  std::optional<int64_t> good_unix_s;
};

BoardSample SampleOf(const model::BoardNow& board);

// Without what only its history tells.
ResultSample SampleOf(model::SeriesKey key, std::string label,
                      const model::Observation& latest);

void AddHistory(const model::CaseHistory& history, ResultSample& result);

}  // namespace boardbench::prometheus

#endif  // BOARDBENCH_REPORTS_RENDER_PROMETHEUS_SAMPLES_H_

// The lab in Prometheus's text format.
#ifndef BOARDBENCH_COORDINATOR_METRICS_LAB_METRICS_H_
#define BOARDBENCH_COORDINATOR_METRICS_LAB_METRICS_H_

#include <memory>

#include "absl/status/status.h"
#include "coordinator/lab/lab.h"
#include "reports/model/lab_now.h"
#include "reports/render/formats.h"

namespace boardbench::metrics {

inline constexpr char kContentType[] =
    "text/plain; version=0.0.4; charset=utf-8";

class LabMetrics {
 public:
  static std::unique_ptr<LabMetrics> Of(const lab::Lab& lab);

  virtual ~LabMetrics() = default;

  // The boards as in `now`, and the latest results in the store. Several
  // threads may call it at once.
  virtual absl::Status Write(const model::LabNow& now,
                             const render::Sink& sink) = 0;
};

}  // namespace boardbench::metrics

#endif  // BOARDBENCH_COORDINATOR_METRICS_LAB_METRICS_H_

// Turns the parts of results.json back into the events that they came from. An
// error is a clause that names the key.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_JSON_EVENTS_H_
#define BOARDBENCH_COORDINATOR_RESULTS_JSON_EVENTS_H_

#include "absl/status/statusor.h"
#include "common/json/reader.h"
#include "proto/record.pb.h"

namespace boardbench::results {

// What an item of `devices` says of a job, apart from its results.
struct JobFrame {
  JobFrame();

  // Without events.
  v1::DeviceRecord device;
  v1::JobStarted started;
  // 0 if the job never started there.
  int starts = 0;
  v1::JobFinished finished;
};

absl::StatusOr<JobFrame> ReadJobFrame(const json::Json& device);

// Adds the rounds and the end of an item of `results`.
absl::Status AddResultEvents(const json::Json& result,
                             v1::DeviceRecord& device);

}  // namespace boardbench::results

#endif  // BOARDBENCH_COORDINATOR_RESULTS_JSON_EVENTS_H_

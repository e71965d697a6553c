// The runner's own reading and writing of its two messages. Protobuf's JSON
// functions first build every descriptor, which is a quarter of a short round.
#ifndef BOARDBENCH_WORKLOADS_RUNNER_CHANNEL_JSON_H_
#define BOARDBENCH_WORKLOADS_RUNNER_CHANNEL_JSON_H_

#include <string>

#include "absl/status/statusor.h"
#include "proto/runner.pb.h"

namespace boardbench::runner {

// As ParseJsonLine, to which it leaves all that an agent does not write.
absl::StatusOr<v1::RoundRequest> ParseRequestLine(const std::string& line);

// A line that reads back as ToJsonLine's does.
std::string ReportLine(const v1::RoundReport& report);

}  // namespace boardbench::runner

#endif  // BOARDBENCH_WORKLOADS_RUNNER_CHANNEL_JSON_H_

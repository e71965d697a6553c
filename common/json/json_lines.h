// Messages as the lines of the runner protocol.
#ifndef BOARDBENCH_COMMON_JSON_JSON_LINES_H_
#define BOARDBENCH_COMMON_JSON_JSON_LINES_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace google::protobuf {
class Message;
}

namespace boardbench::json {

// The descriptor on which a runner finds the agent.
inline constexpr int kRunnerChannelFd = 3;

// With the field names of the .proto file, and a final newline.
absl::StatusOr<std::string> ToJsonLine(
    const google::protobuf::Message& message);

// Replaces `message`. Unknown fields are ignored.
absl::Status ParseJsonLine(std::string_view line,
                           google::protobuf::Message& message);

}  // namespace boardbench::json

#endif  // BOARDBENCH_COMMON_JSON_JSON_LINES_H_

// Runs a runner under the reaper, and gathers what it wrote.
#ifndef BOARDBENCH_AGENT_PROCESS_CONTAINED_PROCESS_H_
#define BOARDBENCH_AGENT_PROCESS_CONTAINED_PROCESS_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "agent/process/capped_output.h"
#include "agent/process/interrupt.h"
#include "agent/process/reaper.h"
#include "common/base/clock.h"
#include "common/os/files.h"

namespace boardbench::process {

inline constexpr size_t kMaxChannelBytes = size_t{4} << 20;
inline constexpr size_t kOutputTailBytes = 1500;

struct ProcessRequest {
  enum class Output {
    // Only the end of stdout and stderr together.
    kTail,
    // Each of them too, capped.
    kKeep,
    // Likewise, but stdout goes to /dev/null.
    kKeepErrors,
  };

  Invocation invocation;
  // Written to the runner's channel.
  std::string input;
  Seconds timeout{};
  Output output = Output::kTail;
  // Gets all that has come on the channel, whenever more has. It may be null.
  std::function<void(std::string_view)> on_channel;
};

struct ProcessOutcome {
  enum class End { kByItself, kTimeout, kInterrupted, kTooMuchOutput };

  End end = End::kByItself;
  ReaperReport report;
  // All that came on the channel, and the end of stdout and stderr together.
  std::string channel;
  std::string output_tail;
  CappedOutput out;
  CappedOutput err;
};

// Returns when the process and all its descendants are gone, or a few seconds
// after they should have been.
absl::StatusOr<ProcessOutcome> RunContained(Reaper& reaper,
                                            const ProcessRequest& request,
                                            const Interrupt& interrupt,
                                            const Clock& clock);

}  // namespace boardbench::process

#endif  // BOARDBENCH_AGENT_PROCESS_CONTAINED_PROCESS_H_

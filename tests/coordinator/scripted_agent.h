// An agent as the dispatcher sees it, without processes or sockets.
#ifndef BOARDBENCH_TESTS_COORDINATOR_SCRIPTED_AGENT_H_
#define BOARDBENCH_TESTS_COORDINATOR_SCRIPTED_AGENT_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/base/clock.h"
#include "coordinator/remote/agent_client.h"

namespace boardbench {

// From its submission, the job makes one event a second, whether or not anybody
// listens: rounds of the case "c", then its end.
struct ScriptedAgent {
  uint64_t last_sequence = 10;
  std::string epoch = "first";
  // What a broken upload brought.
  bool keeps_parts = true;
  // A silent agent keeps its connections open, and one that is down does not.
  bool silent = false;
  bool down = false;
  // Its first call hangs.
  bool mute = false;
  bool obeys_cancel = false;
  // It sends heartbeats as fast as they are taken, and no events.
  bool floods = false;
  // If set, it sends this and no events.
  std::optional<v1::Progress> stuck;
  // If not ok, each stream ends with it.
  absl::Status stream_fault;
  std::function<void(v1::Event&)> tamper = [](v1::Event& /*event*/) {};
  // Each upload breaks off after so many bytes.
  uint64_t upload_lasts = UINT64_MAX;
  // An upload that breaks off nowhere takes so much at each poll.
  uint64_t bytes_a_poll = UINT64_MAX;
  // No upload ever ends.
  bool disk_hangs = false;
  // So many uploads are refused for their digest.
  int damaged_uploads = 0;

  // What it was sent.
  std::optional<double> submitted_at_s;
  Seconds spent_at_submission{};
  int submissions = 0;
  std::string file;
  std::vector<uint64_t> upload_offsets;
  bool cancelled = false;
  uint64_t acknowledged = 0;
  int connections = 0;
  int open_connections = 0;
};

// Callbacks that the next poll of the network runs.
using DueCalls = std::deque<std::function<void()>>;

std::unique_ptr<remote::AgentClient> ConnectTo(ScriptedAgent& agent,
                                               const Clock& clock,
                                               DueCalls& due);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_COORDINATOR_SCRIPTED_AGENT_H_

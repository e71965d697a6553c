// `boardbench-agent serve`: puts the agent's parts together and runs them.
#ifndef BOARDBENCH_AGENT_SERVE_H_
#define BOARDBENCH_AGENT_SERVE_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "agent/jobs/storage.h"
#include "common/os/files.h"

namespace boardbench::agent {

struct ServeOptions {
  os::Path directory;
  // HOST:PORT, unless there is a private socket.
  std::string listen;
  // For the agent that a coordinator starts for itself. That agent says "ready"
  // on stdout, and ends when its stdin closes.
  std::optional<os::Path> private_socket;
  // Such an agent first finishes its jobs.
  bool linger = false;
  // In place of `directory`, for the credentials.
  std::optional<os::Path> credentials;
  // The installer's folder, as in Worker::Options.
  std::optional<os::Path> gate;
  // In place of boardbench-runner.
  std::optional<os::Path> runner;
  // The power service's, where the owner has installed one.
  std::optional<os::Path> power_socket;
  // Where /sys, /proc and /etc are.
  os::Path root = "/";
  jobs::StorageOptions storage;
  bool allow_commands = false;
  bool share_board = false;
  bool no_telemetry = false;
};

// Readable on SIGINT or SIGTERM. Call before starting any thread.
os::Fd WatchStopSignals();

// Until SIGINT or SIGTERM. Call before starting any thread.
absl::Status Serve(const ServeOptions& options);

}  // namespace boardbench::agent

#endif  // BOARDBENCH_AGENT_SERVE_H_

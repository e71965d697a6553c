// The agent's gRPC server. gRPC's headers stay behind this one.
#ifndef BOARDBENCH_AGENT_SERVICE_SERVER_H_
#define BOARDBENCH_AGENT_SERVICE_SERVER_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "agent/board/board_files.h"
#include "agent/board/heat_gauge.h"
#include "agent/queue/job_queue.h"
#include "agent/rounds/outside_runtimes.h"
#include "agent/storage/file_cache.h"
#include "common/pki/credentials.h"
#include "common/rpc/revocations.h"

namespace boardbench::service {

// What the calls are answered from.
struct AgentParts {
  queue::JobQueue& queue;
  storage::FileCache& files;
  board::BoardFiles board;
  board::HeatGauge& heat;
  // Absent if the agent shares its board.
  std::optional<os::Path> board_lock;
  // Null on a private socket, whose callers have no certificates.
  rpc::RevocationList* revocations = nullptr;
  rounds::RunnerPrograms programs;
};

// Serves until destroyed. Shut the queue down first, so that followers leave.
class Server {
 public:
  // Mutual TLS on HOST:PORT.
  static absl::StatusOr<std::unique_ptr<Server>> ListenOnTcp(
      const std::string& address, const pki::Credentials& credentials,
      const AgentParts& parts);

  // No TLS: the socket's folder must keep other users out.
  static absl::StatusOr<std::unique_ptr<Server>> ListenOnSocket(
      const os::Path& socket, const AgentParts& parts);

  virtual ~Server() = default;

  // With the port that was chosen, if 0 was asked for.
  virtual std::string address() const = 0;
};

}  // namespace boardbench::service

#endif  // BOARDBENCH_AGENT_SERVICE_SERVER_H_

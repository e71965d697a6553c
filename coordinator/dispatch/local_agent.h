// The private agent behind the device `local`.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_LOCAL_AGENT_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_LOCAL_AGENT_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "common/files.h"
#include "common/process.h"

namespace boardbench {

// The agent ends when this object is destroyed, or this process dies.
class LocalAgent {
 public:
  // Returns once the agent listens. It journals in `directory`, which is its
  // alone.
  static absl::StatusOr<std::unique_ptr<LocalAgent>> Start(
      const Path& directory, bool share_board);
  ~LocalAgent();

  Path socket() const { return socket_directory_ / "agent.sock"; }

  // If the agent has died: how, and where its log and journal are kept.
  std::optional<std::string> ExamineDeath();

  // For when it may hold results that could not be stored.
  void KeepJournal() { keep_journal_ = true; }

 private:
  explicit LocalAgent(Path directory) : directory_(std::move(directory)) {}

  Path directory_;
  Path socket_directory_;
  // The agent's stdin and stdout.
  Fd lifeline_;
  std::optional<Child> process_;
  bool keep_journal_ = false;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_LOCAL_AGENT_H_

// The private agent behind the device `local`.
#ifndef BOARDBENCH_COORDINATOR_REMOTE_LOCAL_AGENT_H_
#define BOARDBENCH_COORDINATOR_REMOTE_LOCAL_AGENT_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/os/files.h"
#include "common/os/process.h"

namespace boardbench::remote {

// The agent reads a FIFO, its lifeline, and stops when no coordinator holds
// that open: at once, or if it lingers, when its job has ended. Its folder
// stays for the next coordinator, unless it is discarded.
class LocalAgent {
 public:
  struct Options {
    // For its journal and log, and its alone.
    os::Path directory;
    bool share_board = false;
    bool linger = false;
  };

  // Joins the agent that lives in the folder, or else starts one there. Returns
  // once it listens. A folder remembers `share_board`.
  static absl::StatusOr<std::unique_ptr<LocalAgent>> Start(Options options);
  ~LocalAgent();

  // Removes a folder, unless an agent lives in it.
  static void RemoveIfDeserted(const os::Path& directory);

  // Whether no agent lives in the folder, and none began there for so long.
  static bool IsNeglected(const os::Path& directory, Seconds time);

  // Where the agent of a folder listens, for one who only looks on: it neither
  // starts the agent nor keeps it. Absent if that has left in good order.
  static std::optional<os::Path> SocketOf(const os::Path& directory);

  // Starts the agent again first, if it has gone.
  os::Path Socket();

  // Spares the agent a copy of a file that it will only read, by giving it a
  // link. It checks the digest all the same, and again if the file changes. If
  // no link can be made, the file is sent as usual.
  void Lend(const os::Path& file, const std::string& sha256) const;

  // How the agent died, if it ever did.
  const std::optional<std::string>& death() const { return death_; }

  // Says that nothing in the folder is wanted any more.
  void Discard() { discarded_ = true; }

 private:
  explicit LocalAgent(Options options) : options_(std::move(options)) {}

  absl::Status Spawn();
  void NoteDeath();

  Options options_;
  os::Path socket_directory_;
  os::Fd lifeline_;
  // Absent if another coordinator started it.
  std::optional<os::Child> process_;
  std::optional<std::string> death_;
  int revivals_ = 0;
  bool discarded_ = false;
};

}  // namespace boardbench::remote

#endif  // BOARDBENCH_COORDINATOR_REMOTE_LOCAL_AGENT_H_

// A POSIX shell on a board, over one ssh connection.
//
// The login shell sees only a fixed command. Scripts, files and passwords go
// over stdin, each when the board asks for it; lines that come back count only
// if they are marked, so that banners and noisy profiles do no harm.
#ifndef BOARDBENCH_COORDINATOR_SSH_REMOTE_SHELL_H_
#define BOARDBENCH_COORDINATOR_SSH_REMOTE_SHELL_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include "absl/status/statusor.h"
#include "common/base/clock.h"
#include "common/os/process.h"
#include "coordinator/console/tool.h"
#include "coordinator/ssh/ssh.h"

namespace boardbench::ssh {

// A line from the board: "@@boardbench KIND TEXT", or any other with no kind.
struct Remark {
  std::string kind;
  std::string text;
};

Remark ParseRemark(absl::string_view line);

// After an error the shell has ended, and so has what it ran.
class RemoteShell {
 public:
  static absl::StatusOr<std::unique_ptr<RemoteShell>> Open(
      Ssh& ssh, const fleet::SshLogin& login);

  using Listener = std::function<absl::Status(const Remark&)>;
  // If the listener fails or the user stops, the script's stdin closes, and it
  // gets time to clean up.
  absl::Status Run(const std::string& script, const Listener& listener);

  // For a listener to answer with.
  absl::Status Send(std::string_view bytes);

  // Later scripts run under sudo. `password` is told how many were refused.
  absl::Status BecomeRoot(
      const std::function<absl::StatusOr<std::string>(int)>& password);

 private:
  RemoteShell(console::Terminal& terminal, fleet::SshLogin login)
      : terminal_(terminal), login_(std::move(login)) {}

  // Cancelled if the user stops, and OutOfRange once the connection has ended.
  absl::StatusOr<Remark> Hear(Seconds patience, bool heed_stop);
  absl::Status WaitFor(short events, Seconds patience, bool heed_stop) const;
  absl::Status AwaitReady(Seconds patience, const Listener& listener);
  absl::Status WindDown(absl::Status cause);
  void Note(const Remark& remark);

  console::Terminal& terminal_;
  fleet::SshLogin login_;
  console::Capture ssh_errors_;
  std::optional<os::Child> process_;
  os::Fd link_;
  std::string unread_;
  bool started_ = false;
  // Of the script in hand: its plain output, its error, and what it undid.
  std::string output_;
  std::string error_;
  std::string undone_;
};

// As one word of a POSIX shell.
std::string ShellQuote(const std::string& text);

}  // namespace boardbench::ssh

#endif  // BOARDBENCH_COORDINATOR_SSH_REMOTE_SHELL_H_

// A board that we are logged in to, and the installer (deploy/installer/) on
// it.
#ifndef BOARDBENCH_COORDINATOR_DEPLOY_BOARD_H_
#define BOARDBENCH_COORDINATOR_DEPLOY_BOARD_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "common/base/mutex.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/ssh/remote_shell.h"

namespace boardbench::deploy {

// Thread-safe.
class SudoPasswords {
 public:
  // With `file` empty, the user is asked.
  static absl::StatusOr<std::unique_ptr<SudoPasswords>> Create(
      console::Terminal& terminal, const std::string& file);

  absl::StatusOr<std::string> For(const std::string& account, int refused);

 private:
  explicit SudoPasswords(console::Terminal& terminal) : terminal_(terminal) {}

  console::Terminal& terminal_;
  std::optional<std::string> from_file_;
  Mutex mutex_;
  std::optional<std::string> last_typed_ ABSL_GUARDED_BY(mutex_);
};

class Board {
 public:
  // Logs in and probes. If the login is refused, tries a Coral's `mdt` key.
  static absl::StatusOr<Board> Open(ssh::Ssh& ssh, const fleet::Device& device);

  // With the key that worked.
  const fleet::SshLogin& login() const { return login_; }
  // The last that the installer said; empty if it never did.
  std::string Fact(const std::string& key) const;
  bool in_home_folder() const { return Fact("layout") == "home"; }

  // Does nothing where the installer needs no root, or has it.
  absl::Status BecomeRoot(SudoPasswords& passwords);

  // Tells the installer's steps, notes its facts, and passes on the rest.
  absl::Status RunInstaller(
      const std::string& action, std::vector<std::string> options,
      const ssh::RemoteShell::Listener& listener = nullptr);
  absl::Status Send(std::string_view bytes) { return shell_->Send(bytes); }

  // A line of progress, unless it is the same as the last.
  void Tell(const std::string& step);

 private:
  Board(console::Terminal& terminal, const fleet::Device& device)
      : terminal_(terminal), name_(device.name), login_(ssh::LoginOf(device)) {}

  console::Terminal& terminal_;
  std::string name_;
  fleet::SshLogin login_;
  std::unique_ptr<ssh::RemoteShell> shell_;
  std::map<std::string, std::string> facts_;
  std::string last_step_;
};

}  // namespace boardbench::deploy

#endif  // BOARDBENCH_COORDINATOR_DEPLOY_BOARD_H_

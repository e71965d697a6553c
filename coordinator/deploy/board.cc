#include "coordinator/deploy/board.h"

#include <cstdlib>
#include <thread>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::embedded {
extern const std::string_view kInstallerBoard;
extern const std::string_view kInstallerService;
extern const std::string_view kInstallerRuntime;
extern const std::string_view kInstallerMain;
}  // namespace boardbench::embedded

namespace boardbench::deploy {
namespace {

std::optional<os::Path> MdtKey() {
  const char* home = std::getenv("HOME");
  if (home == nullptr) return std::nullopt;
  const os::Path key = os::Path(home) / ".config/mdt/keys/mdt.key";
  return os::Exists(key) ? std::optional(key) : std::nullopt;
}

absl::StatusOr<std::unique_ptr<ssh::RemoteShell>> LogIn(
    ssh::Ssh& ssh, const fleet::SshLogin& login) {
  constexpr int kRetries = 3;
  for (int retry = 0;; ++retry) {
    auto shell = ssh::RemoteShell::Open(ssh, login);
    if (!absl::IsResourceExhausted(shell.status()) || retry == kRetries)
      return shell;
    std::this_thread::sleep_for(std::chrono::milliseconds(500 << retry));
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<SudoPasswords>> SudoPasswords::Create(
    console::Terminal& terminal, const std::string& file) {
  std::unique_ptr<SudoPasswords> passwords(new SudoPasswords(terminal));
  if (file.empty()) return passwords;
  const absl::StatusOr<std::string> text = os::ReadFile(file, 4096);
  if (!text.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--sudo-password-file: ", text.status().message()));
  }
  passwords->from_file_ = text->substr(0, text->find_first_of("\r\n"));
  return passwords;
}

absl::StatusOr<std::string> SudoPasswords::For(const std::string& account,
                                               int refused) {
  if (from_file_) {
    if (refused == 0) return *from_file_;
    return absl::PermissionDeniedError(
        absl::StrCat("sudo refused the password for ", account,
                     "; correct the --sudo-password-file"));
  }
  if (!terminal_.can_ask()) {
    return absl::PermissionDeniedError(
        "sudo needs a password there, and there is no terminal to ask on; give "
        "--sudo-password-file, or deploy with --no-root");
  }
  const MutexLock lock(mutex_);
  // One board's password goes to another only if the user says so.
  const bool offer_last = last_typed_ && refused == 0;
  const std::optional<std::string> typed = terminal_.Ask(
      absl::StrCat(refused > 0 ? "Sorry, try again. " : "",
                   "sudo password for ", account,
                   offer_last ? " (Enter for the last one): " : ": "),
      console::Terminal::Echo::kOff);
  if (!typed) return absl::CancelledError("no sudo password was given");
  if (!offer_last || !typed->empty()) last_typed_ = typed;
  return *last_typed_;
}

absl::StatusOr<Board> Board::Open(ssh::Ssh& ssh, const fleet::Device& device) {
  Board board(ssh.terminal(), device);
  auto shell = LogIn(ssh, board.login_);
  // Not at first: naming any key keeps ssh from trying its usual ones.
  if (absl::IsUnauthenticated(shell.status()) && MdtKey()) {
    board.login_.options.insert(board.login_.options.end(), {"-i", *MdtKey()});
    shell = LogIn(ssh, board.login_);
  }
  ASSIGN_OR_RETURN(board.shell_, std::move(shell));
  std::vector<std::string> options;
  if (device.service.no_root) options.emplace_back("--no-root");
  RETURN_IF_ERROR(board.RunInstaller("probe", options));
  return board;
}

std::string Board::Fact(const std::string& key) const {
  const auto fact = facts_.find(key);
  return fact == facts_.end() ? "" : fact->second;
}

absl::Status Board::BecomeRoot(SudoPasswords& passwords) {
  if (in_home_folder() || Fact("uid") == "0") return absl::OkStatus();
  RETURN_IF_ERROR(shell_->BecomeRoot([&](int refused) {
    return passwords.For(absl::StrCat(Fact("user"), " on ", name_), refused);
  }));
  facts_["uid"] = "0";
  return absl::OkStatus();
}

absl::Status Board::RunInstaller(const std::string& action,
                                 std::vector<std::string> options,
                                 const ssh::RemoteShell::Listener& listener) {
  options.insert(options.end(),
                 {"--name=" + name_, "--layout=" + Fact("layout")});
  std::string script = "set -- " + action;
  for (const std::string& option : options)
    absl::StrAppend(&script, " ", ssh::ShellQuote(option));
  absl::StrAppend(&script, "\n", AbslView(embedded::kInstallerBoard),
                  AbslView(embedded::kInstallerService),
                  AbslView(embedded::kInstallerRuntime),
                  AbslView(embedded::kInstallerMain));
  return shell_->Run(script, [&](const ssh::Remark& remark) {
    if (remark.kind == "step") {
      Tell(remark.text);
    } else if (remark.kind == "fact") {
      const std::pair<std::string, std::string> fact =
          absl::StrSplit(remark.text, absl::MaxSplits(' ', 1));
      facts_[fact.first] = fact.second;
    } else if (listener) {
      return listener(remark);
    }
    return absl::OkStatus();
  });
}

void Board::Tell(const std::string& step) {
  if (std::exchange(last_step_, step) != step)
    terminal_.Print({absl::StrCat(name_, ": ", step)});
}

}  // namespace boardbench::deploy

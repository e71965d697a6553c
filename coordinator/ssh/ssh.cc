#include "coordinator/ssh/ssh.h"

#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "common/base/status_macros.h"
#include "coordinator/console/tool.h"

namespace boardbench::ssh {
namespace {

constexpr char kNoSsh[] =
    "there is no ssh on this machine's PATH; install openssh-client";

struct KnownFault {
  const char* sign;
  // $0 is the destination.
  const char* explanation;
  absl::StatusCode code = absl::StatusCode::kUnavailable;
};

constexpr char kUnreachable[] =
    "$0 is unreachable; check that the board is on and connected, and its "
    "address";

// The first that fits counts.
constexpr KnownFault kKnownFaults[] = {
    {"REMOTE HOST IDENTIFICATION HAS CHANGED",
     "the host key of $0 has changed; if the board was reflashed, forget the "
     "old key "
     "with `ssh-keygen -R HOST`, and otherwise find out why first"},
    {"Host key verification failed",
     "the host key of $0 is not known; log in once with ssh to check it, or "
     "give "
     "-o StrictHostKeyChecking=accept-new"},
    {"Permission denied (",
     "$0 refused the login; check the user name, name a key with -i, or "
     "install yours with ssh-copy-id",
     absl::StatusCode::kUnauthenticated},
    {"Too many authentication failures",
     "$0 refused all the keys it would try; name the right one with -i KEY -o "
     "IdentitiesOnly=yes",
     absl::StatusCode::kUnauthenticated},
    {"Could not resolve hostname",
     "the host name of $0 cannot be resolved; correct it, or use an IP "
     "address"},
    {"administratively prohibited",
     "the sshd on the way to $0 forbids tunnels; set AllowTcpForwarding there, "
     "or deploy with --via direct"},
    {"open failed: connect failed",
     "nothing answers at the far end of the tunnel to $0; check that the board "
     "is on, "
     "and start its agent with `boardbench deploy`"},
    {"Connection refused",
     "$0 refuses ssh connections; start sshd there, or give its port with -p"},
    {"No route to host", kUnreachable},
    {"Network is unreachable", kUnreachable},
    {"timed out", kUnreachable},
    {"exchange_identification",
     "the connection to $0 was dropped before the login; if many boards share "
     "a jump host, raise MaxStartups in its sshd_config",
     absl::StatusCode::kResourceExhausted},
    {"not responding", "$0 stopped answering; check its power and its link"},
};

}  // namespace

fleet::SshLogin LoginOf(const fleet::Device& device) {
  fleet::SshLogin login = device.ssh;
  if (login.destination.empty()) {
    login.destination = device.address.substr(0, device.address.rfind(':'));
    std::erase_if(login.destination,
                  [](char c) { return c == '[' || c == ']'; });
  }
  return login;
}

absl::StatusOr<std::unique_ptr<Ssh>> Ssh::Create() {
  std::unique_ptr<Ssh> ssh(new Ssh);
  if (ssh->terminal_.can_ask()) {
    ASSIGN_OR_RETURN(ssh->askpass_, Askpass::Start(ssh->terminal_));
  }
  return ssh;
}

absl::StatusOr<Ssh::Route> Ssh::Resolve(const fleet::SshLogin& login) {
  std::vector<std::string> command = {"ssh", "-G"};
  command.insert(command.end(), login.options.begin(), login.options.end());
  command.insert(command.end(), {"--", login.destination});
  ASSIGN_OR_RETURN(const console::ToolResult config, console::RunTool(command));
  if (config.missing) return absl::FailedPreconditionError(kNoSsh);
  if (!config.ok) {
    return absl::InvalidArgumentError(
        absl::StrCat("ssh does not accept its options or config: ",
                     console::LastLines(config.errors)));
  }
  return ParseRoute(config.out);
}

Ssh::Route Ssh::ParseRoute(const std::string& config) {
  Route route;
  for (absl::string_view line : absl::StrSplit(config, '\n')) {
    if (absl::ConsumePrefix(&line, "hostname ")) {
      route.host = absl::StrContains(line, ':') ? absl::StrCat("[", line, "]")
                                                : std::string(line);
    } else if (absl::ConsumePrefix(&line, "proxyjump ") ||
               absl::ConsumePrefix(&line, "proxycommand ")) {
      route.indirect |= line != "none";
    }
  }
  return route;
}

// A jump host's sshd starts dropping connections when ten are logging in.
void Ssh::AwaitTurn() const {
  constexpr std::chrono::milliseconds kGap{40};
  constexpr int kBurst = 8;
  const MutexLock lock(pace_mutex_);
  last_start_ =
      std::max(last_start_, MonotonicClock().Now() - kBurst * kGap) + kGap;
  std::this_thread::sleep_until(last_start_);
}

// Of two settings of an option ssh takes the first, so the user's stand between
// what the protocol needs and what is only a default.
std::vector<std::string> Ssh::Command(
    const fleet::SshLogin& login, const std::vector<std::string>& mode) const {
  std::vector<std::string> command =
      askpass_ == nullptr
          ? std::vector<std::string>{"SSH_ASKPASS=/bin/false",
                                     "SSH_ASKPASS_REQUIRE=never"}
          : askpass_->Environment();
  command.insert(
      command.end(),
      {"ssh", "-T", "-x", "-a", "-oClearAllForwardings=yes",
       "-oRemoteCommand=none", "-oControlMaster=no", "-oLogLevel=INFO"});
  if (askpass_ == nullptr) command.emplace_back("-oBatchMode=yes");
  command.insert(command.end(), mode.begin(), mode.end());
  command.insert(command.end(), login.options.begin(), login.options.end());
  command.insert(command.end(),
                 {"-oConnectTimeout=15", "-oServerAliveInterval=10", "--",
                  login.destination});
  return command;
}

absl::StatusOr<os::Child> Ssh::Run(const fleet::SshLogin& login,
                                   const std::string& command, int link,
                                   int errors) const {
  std::vector<std::string> arguments = Command(login, {});
  arguments.push_back(command);
  AwaitTurn();
  return console::StartTool(arguments, {link, link, errors});
}

absl::StatusOr<os::Child> Ssh::Forward(const fleet::SshLogin& login, int port,
                                       int link, int errors) const {
  AwaitTurn();
  return console::StartTool(
      Command(login, {"-W", absl::StrCat("127.0.0.1:", port)}),
      {link, link, errors});
}

std::optional<absl::Status> ExplainSshFault(const std::string& errors,
                                            const fleet::SshLogin& login) {
  if (absl::StartsWith(errors, "/usr/bin/env:"))
    return absl::UnavailableError(kNoSsh);
  for (const KnownFault& fault : kKnownFaults) {
    const size_t at = errors.rfind(fault.sign);
    if (at == std::string::npos) continue;
    // ssh's own line tells a jump host's fault from the board's.
    const size_t begin = errors.rfind('\n', at) + 1;
    std::string line = errors.substr(begin, errors.find('\n', at) - begin);
    if (line.starts_with('@'))
      line = errors.substr(
          std::min(errors.find("Offending"), begin + line.size()));
    return absl::Status(
        fault.code,
        absl::StrCat(absl::Substitute(fault.explanation, login.destination),
                     " (", console::LastLines(line), ")"));
  }
  return std::nullopt;
}

}  // namespace boardbench::ssh

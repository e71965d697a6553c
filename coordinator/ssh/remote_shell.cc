#include "coordinator/ssh/remote_shell.h"

#include <poll.h>
#include <sys/socket.h>
#include <cerrno>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"

namespace boardbench::ssh {
namespace {

// It has no backslash, `!` or line break, so that csh and fish pass it on as sh
// does. It ends with the first script that fails, lest it run unread data.
constexpr char kShell[] =
    "/bin/sh -c 'exec 2>&1; "
    "while echo && echo @@boardbench ready && read -r n; do "
    "(eval \"$(head -c \"$n\")\"); test $? = 0 || exit 1; done'";

constexpr Seconds kLoginPatience{60};
// ssh itself notices a dead link, and a followed log may be silent for days.
constexpr Seconds kScriptPatience = std::chrono::years(1);
constexpr Seconds kSendPatience{120};
constexpr Seconds kCleanUpPatience{90};
constexpr size_t kLongestLine = 64 << 10;

}  // namespace

Remark ParseRemark(absl::string_view line) {
  if (!absl::ConsumePrefix(&line, "@@boardbench "))
    return {.text = std::string(line)};
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(line, absl::MaxSplits(' ', 1));
  return {parts.first, parts.second};
}

std::string ShellQuote(const std::string& text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", R"('\'')"}}), "'");
}

absl::StatusOr<std::unique_ptr<RemoteShell>> RemoteShell::Open(
    Ssh& ssh, const fleet::SshLogin& login) {
  std::unique_ptr<RemoteShell> shell(new RemoteShell(ssh.terminal(), login));
  ASSIGN_OR_RETURN(os::SocketPair link, os::SocketPair::Create());
  ASSIGN_OR_RETURN(os::Child process,
                   ssh.Run(login, absl::StrCat("exec ", kShell),
                           link.theirs.get(), shell->ssh_errors_.fd()));
  shell->process_.emplace(std::move(process));
  shell->link_ = std::move(link.ours);
  link.theirs.Close();
  RETURN_IF_ERROR(shell->AwaitReady(
      kLoginPatience, [](const Remark&) { return absl::OkStatus(); }));
  shell->started_ = true;
  return shell;
}

absl::Status RemoteShell::Run(const std::string& script,
                              const Listener& listener) {
  output_.clear();
  const absl::Status sent = Send(absl::StrCat(script.size(), "\n", script));
  return sent.ok() ? AwaitReady(kScriptPatience, listener) : WindDown(sent);
}

absl::Status RemoteShell::BecomeRoot(
    const std::function<absl::StatusOr<std::string>(int)>& password) {
  int refused = 0;
  absl::Status became =
      Run(absl::StrCat("LC_ALL=C exec sudo -S -p '\n@@boardbench password\n' ",
                       kShell),
          [&](const Remark& remark) {
            if (remark.kind != "password") return absl::OkStatus();
            const absl::StatusOr<std::string> answer = password(refused++);
            // Nothing has changed yet, and sudo need not be heard out.
            if (!answer.ok()) started_ = false;
            return answer.ok() ? Send(*answer + "\n") : answer.status();
          });
  if (!absl::IsUnknown(became)) return became;
  return absl::PermissionDeniedError(absl::StrCat(
      "sudo failed: ", console::LastLines(output_),
      "; log in as a user who may use it, or deploy with --no-root"));
}

absl::Status RemoteShell::Send(std::string_view bytes) {
  while (!bytes.empty()) {
    RETURN_IF_ERROR(WaitFor(POLLOUT, kSendPatience, /*heed_stop=*/true));
    const ssize_t sent = send(link_.get(), bytes.data(), bytes.size(),
                              MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) return absl::OutOfRangeError("");
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return absl::OkStatus();
}

absl::Status RemoteShell::WaitFor(short events, Seconds patience,
                                  bool heed_stop) const {
  constexpr std::chrono::milliseconds kTick{100};
  for (Seconds waited{}; waited < patience;) {
    if (heed_stop && console::StopRequests() > 0)
      return absl::CancelledError("interrupted");
    pollfd event{.fd = link_.get(), .events = events};
    if (poll(&event, 1, kTick.count()) > 0) return absl::OkStatus();
    if (!terminal_.is_asking()) waited += kTick;
  }
  return absl::DeadlineExceededError(absl::StrCat(
      login_.destination, " did not answer for ", FormatWait(patience),
      started_ ? "; check its link"
               : "; check that its login scripts wait for no input"));
}

absl::StatusOr<Remark> RemoteShell::Hear(Seconds patience, bool heed_stop) {
  size_t end = 0;
  while ((end = unread_.find('\n')) == std::string::npos) {
    if (unread_.size() > kLongestLine) {
      unread_ += '\n';
      continue;
    }
    RETURN_IF_ERROR(WaitFor(POLLIN, patience, heed_stop));
    char bytes[4096];
    const ssize_t size = recv(link_.get(), bytes, sizeof bytes, 0);
    if (size <= 0) return absl::OutOfRangeError("");
    unread_.append(bytes, size);
  }
  Remark remark = ParseRemark({unread_.data(), end});
  unread_.erase(0, end + 1);
  Note(remark);
  return remark;
}

void RemoteShell::Note(const Remark& remark) {
  if (remark.kind == "error") error_ = remark.text;
  if (remark.kind == "undone") undone_ = remark.text;
  if (!remark.kind.empty()) return;
  if (output_.size() > kLongestLine) output_.erase(0, kLongestLine / 2);
  absl::StrAppend(&output_, remark.text, "\n");
}

absl::Status RemoteShell::AwaitReady(Seconds patience,
                                     const Listener& listener) {
  while (true) {
    const absl::StatusOr<Remark> remark = Hear(patience, /*heed_stop=*/true);
    if (remark.ok() && remark->kind == "ready") return absl::OkStatus();
    const absl::Status heard =
        remark.ok() ? listener(*remark) : remark.status();
    if (!heard.ok()) return WindDown(heard);
  }
}

absl::Status RemoteShell::WindDown(absl::Status cause) {
  shutdown(link_.get(), SHUT_WR);
  while (started_) {
    const absl::StatusOr<Remark> remark =
        Hear(kCleanUpPatience, /*heed_stop=*/false);
    // A script that is only waiting finds out by losing its connection.
    if (!remark.ok() || absl::StartsWith(remark->text, "waiting")) break;
  }
  if (absl::IsOutOfRange(cause)) {
    // ssh may have last words to write.
    process_->Wait();
    const std::string errors = ssh_errors_.Text();
    const std::string said = console::LastLines(
        started_ && !output_.empty() ? output_ : output_ + errors);
    const std::optional<absl::Status> fault = ExplainSshFault(errors, login_);
    if (!error_.empty()) {
      cause = absl::FailedPreconditionError(
          console::LastLines(output_).empty()
              ? error_
              : absl::StrCat(error_, " (", said, ")"));
    } else if (fault && !(started_ && absl::IsUnauthenticated(*fault))) {
      cause = *fault;
    } else {
      cause = absl::UnknownError(absl::StrCat(
          started_ ? "the work there broke off" : "ssh got no shell there",
          " (", said, "); see that `ssh ", login_.destination,
          " true` works, and try again"));
    }
  }
  process_.reset();
  if (undone_.empty()) return cause;
  return {cause.code(), absl::StrCat(cause.message(), "; ", undone_)};
}

}  // namespace boardbench::ssh

#include "coordinator/ssh/askpass.h"

#include <sys/socket.h>
#include <unistd.h>
#include <cstdlib>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/random_id.h"
#include "common/base/status_macros.h"
#include "common/os/process.h"

namespace boardbench::ssh {
namespace {

// "SOCKET ASKER".
constexpr char kVariable[] = "BOARDBENCH_ASKPASS";

// Sends all there is to say.
void Say(const os::Fd& connection, const std::string& text) {
  send(connection.get(), text.data(), text.size(), MSG_NOSIGNAL);
  shutdown(connection.get(), SHUT_WR);
}

std::string Hear(const os::Fd& connection) {
  std::string text(8192, '\0');
  const ssize_t size = TEMP_FAILURE_RETRY(
      recv(connection.get(), text.data(), text.size(), MSG_WAITALL));
  text.resize(std::max<ssize_t>(size, 0));
  return text;
}

std::pair<std::string, std::string> SplitAtSpace(const std::string& text) {
  return absl::StrSplit(text, absl::MaxSplits(' ', 1));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Askpass>> Askpass::Start(
    console::Terminal& terminal) {
  std::unique_ptr<Askpass> askpass(new Askpass(terminal));
  ASSIGN_OR_RETURN(askpass->program_, os::SiblingProgram("boardbench"));
  ASSIGN_OR_RETURN(
      askpass->listener_,
      PrivateListener::Start([self = askpass.get()](os::Fd connection) {
        const auto [asker, question] = SplitAtSpace(Hear(connection));
        if (const auto answer = self->Answer(asker, question))
          Say(connection, *answer + "\n");
      }));
  return askpass;
}

std::vector<std::string> Askpass::Environment() const {
  std::vector<std::string> settings = {
      "SSH_ASKPASS=" + program_.string(), "SSH_ASKPASS_REQUIRE=force",
      absl::StrCat(kVariable, "=", listener_->name(), " ", RandomHex(8))};
  // Before OpenSSH 8.4, only this makes ssh use its askpass.
  if (std::getenv("DISPLAY") == nullptr) settings.emplace_back("DISPLAY=none");
  return settings;
}

std::optional<std::string> Askpass::Answer(const std::string& asker,
                                           const std::string& question) {
  if (absl::StartsWith(question, "Confirm user presence")) {
    terminal_.Print({question});
    return std::nullopt;
  }
  if (absl::StrContains(question, "yes/no") ||
      absl::StartsWith(question, "Please type 'yes'"))
    return terminal_.Ask(question, console::Terminal::Echo::kOn);
  const auto known = secrets_.find(question);
  if (known != secrets_.end() && known->second.given_to.insert(asker).second)
    return known->second.text;
  std::optional<std::string> answer =
      terminal_.Ask(question, console::Terminal::Echo::kOff);
  // A bare "Password:" does not say whose it is, and must not go to another
  // host.
  if (answer && (absl::StrContains(question, '@') ||
                 absl::StartsWith(question, "Enter passphrase for key")))
    secrets_[question] = {*answer, {asker}};
  return answer;
}

std::optional<int> RelayQuestionFromSsh(int argc, char** argv) {
  const char* setting = std::getenv(kVariable);
  if (setting == nullptr || argc != 2) return std::nullopt;
  const auto [socket, asker] = SplitAtSpace(setting);
  const absl::StatusOr<os::Fd> connection = PrivateListener::Connect(socket);
  if (!connection.ok()) return 1;
  Say(*connection, absl::StrCat(asker, " ", argv[1]));
  const std::string answer = Hear(*connection);
  return !answer.empty() && os::WriteAll(STDOUT_FILENO, answer, "ssh").ok() ? 0
                                                                            : 1;
}

}  // namespace boardbench::ssh

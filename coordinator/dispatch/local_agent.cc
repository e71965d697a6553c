#include "coordinator/dispatch/local_agent.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace boardbench {
namespace {

constexpr std::chrono::milliseconds kStartPatience{30'000};
constexpr std::chrono::milliseconds kStopPatience{5'000};

// Not in the lab: a socket's path may have only 107 bytes, and the lab may be
// on a file system that has no sockets. Only this user can enter the folder.
absl::StatusOr<Path> MakeSocketDirectory() {
  constexpr size_t kLongestParent = 60;
  const char* chosen = std::getenv("TMPDIR");
  std::string parent = chosen == nullptr ? "" : chosen;
  if (!parent.starts_with('/') || parent.size() > kLongestParent ||
      parent.find_first_of("%?# ") != std::string::npos ||
      access(parent.c_str(), W_OK) != 0) {
    parent = "/tmp";
  }
  std::string pattern = parent + "/boardbench-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    return FileError("make a folder in", parent);
  return pattern;
}

// The number of bytes that came: 0 once the agent has gone, -1 if it is silent.
ssize_t Hear(const Fd& lifeline, std::chrono::milliseconds patience) {
  pollfd event{.fd = lifeline.get(), .events = POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&event, 1, patience.count())) <= 0) return -1;
  char words[64];
  return read(lifeline.get(), words, sizeof words);
}

}  // namespace

absl::StatusOr<std::unique_ptr<LocalAgent>> LocalAgent::Start(
    const Path& directory, bool share_board) {
  ASSIGN_OR_RETURN(const Path program, SiblingProgram("boardbench-agent"));
  std::unique_ptr<LocalAgent> agent(new LocalAgent(directory));
  RETURN_IF_ERROR(MakeDirectories(directory, 0700));
  ASSIGN_OR_RETURN(agent->socket_directory_, MakeSocketDirectory());
  const Path log_path = directory / "agent.log";
  ASSIGN_OR_RETURN(const Fd log,
                   OpenFile(log_path, O_WRONLY | O_CREAT | O_APPEND));
  ASSIGN_OR_RETURN(SocketPair lifeline, SocketPair::Create());

  std::vector<std::string> arguments = {
      program, "serve", "--dir=" + directory.string(),
      "--private-socket=" + agent->socket().string(), "--allow-commands"};
  if (share_board) arguments.emplace_back("--share-board");
  const int theirs = lifeline.theirs.get();
  ASSIGN_OR_RETURN(Child process,
                   Child::Spawn(arguments, {theirs, theirs, log.get()}));
  agent->process_.emplace(std::move(process));
  agent->lifeline_ = std::move(lifeline.ours);
  lifeline.theirs.Close();
  if (Hear(agent->lifeline_, kStartPatience) <= 0) {
    return absl::InternalError(absl::StrCat("the local agent did not start: ",
                                            ReadFile(log_path).value_or("")));
  }
  return agent;
}

std::optional<std::string> LocalAgent::ExamineDeath() {
  if (Hear(lifeline_, std::chrono::milliseconds(0)) != 0) return std::nullopt;
  KeepJournal();
  return absl::StrCat("The local agent ", DescribeExit(process_->Wait()),
                      ". Its log and journal are in ", directory_.string());
}

LocalAgent::~LocalAgent() {
  if (process_) {
    shutdown(lifeline_.get(), SHUT_WR);
    Hear(lifeline_, kStopPatience);
    process_.reset();
  }
  std::error_code ignored;
  if (!socket_directory_.empty())
    std::filesystem::remove_all(socket_directory_, ignored);
  if (!keep_journal_) std::filesystem::remove_all(directory_, ignored);
}

}  // namespace boardbench

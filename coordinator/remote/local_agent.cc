#include "coordinator/remote/local_agent.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/temp_folder.h"
#include "common/rpc/lifeline.h"
#include "workloads/command/homes.h"

namespace boardbench::remote {
namespace {

constexpr std::chrono::milliseconds kStartPatience{30'000};
// It normally ends at once, but a command's `cleanup` may take a minute.
constexpr std::chrono::milliseconds kStopPatience{70'000};
// A case that takes the agent down is failed the second time, so this bounds
// only an agent that dies whatever it does.
constexpr int kMostRevivals = 50;

constexpr char kSocket[] = "agent.sock";
// In the agent's folder. The first holds the path of the socket's folder.
constexpr char kAddress[] = "address";
constexpr char kSharesBoard[] = "shares-board";
constexpr char kFiles[] = "files";

// Not in the lab: a socket's path may have only 107 bytes, and the lab may be
// on a file system that has no sockets. Only this user can enter the folder.
absl::StatusOr<os::Path> MakeSocketDirectory() {
  constexpr size_t kLongestParent = 60;
  const char* chosen = std::getenv("TMPDIR");
  std::string parent = chosen == nullptr ? "" : chosen;
  if (!parent.starts_with('/') || parent.size() > kLongestParent ||
      parent.find_first_of("%?# ") != std::string::npos ||
      access(parent.c_str(), W_OK) != 0) {
    parent = "/tmp";
  }
  return os::MakeTempFolderIn(parent);
}

os::Path SocketDirectoryOf(const os::Path& directory) {
  return os::ReadFile(directory / kAddress).value_or("");
}

void RemoveSocketDirectory(const os::Path& path) {
  if (path.empty()) return;
  unlink((path / kSocket).c_str());
  unlink((path / rpc::kLifeline).c_str());
  rmdir(path.c_str());
}

// Invalid unless the FIFO has a reader.
os::Fd HoldLifeline(const os::Path& socket_directory) {
  if (socket_directory.empty()) return {};
  return os::OpenFile(socket_directory / rpc::kLifeline, O_WRONLY | O_NONBLOCK)
      .value_or(os::Fd());
}

// Whether the descriptor has input, or has lost its other end.
bool Await(const os::Fd& fd, std::chrono::milliseconds patience) {
  pollfd event{.fd = fd.get(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(
             poll(&event, 1, static_cast<int>(patience.count()))) > 0;
}

// Not synced: neither note is worth a wait for the disk.
absl::Status WriteNote(const os::Path& path, const std::string& text) {
  ASSIGN_OR_RETURN(const os::Fd file,
                   os::OpenFile(path, O_WRONLY | O_CREAT | O_TRUNC));
  return os::WriteAll(file.get(), text, path);
}

// An agent holds this lock until its very end, a moment after it has let go of
// its socket.
bool IsInhabited(const os::Path& directory) {
  return absl::IsUnavailable(
      os::LockFile(directory / "lock", /*wait=*/false).status());
}

void AwaitDeparture(const os::Path& directory) {
  constexpr std::chrono::milliseconds kPause{5};
  for (auto left = kStopPatience; left.count() > 0 && IsInhabited(directory);
       left -= kPause)
    std::this_thread::sleep_for(kPause);
}

}  // namespace

absl::StatusOr<std::unique_ptr<LocalAgent>> LocalAgent::Start(Options options) {
  std::unique_ptr<LocalAgent> agent(new LocalAgent(std::move(options)));
  const os::Path& directory = agent->options_.directory;
  RETURN_IF_ERROR(os::MakeDirectories(directory, 0700));
  if (agent->options_.share_board)
    RETURN_IF_ERROR(WriteNote(directory / kSharesBoard, ""));
  agent->socket_directory_ = SocketDirectoryOf(directory);
  agent->lifeline_ = HoldLifeline(agent->socket_directory_);
  if (!agent->lifeline_.valid()) RETURN_IF_ERROR(agent->Spawn());
  return agent;
}

absl::Status LocalAgent::Spawn() {
  const os::Path& directory = options_.directory;
  AwaitDeparture(directory);
  ASSIGN_OR_RETURN(const os::Path program,
                   os::SiblingProgram("boardbench-agent"));
  RemoveSocketDirectory(socket_directory_);
  ASSIGN_OR_RETURN(socket_directory_, MakeSocketDirectory());
  RETURN_IF_ERROR(WriteNote(directory / kAddress, socket_directory_));
  const os::Path fifo = socket_directory_ / rpc::kLifeline;
  if (mkfifo(fifo.c_str(), os::kPrivateFile) != 0)
    return os::FileError("make", fifo);
  ASSIGN_OR_RETURN(os::Fd input, os::OpenFile(fifo, O_RDONLY | O_NONBLOCK));
  lifeline_ = HoldLifeline(socket_directory_);
  const os::Path log_path = directory / "agent.log";
  ASSIGN_OR_RETURN(const os::Fd log,
                   os::OpenFile(log_path, O_WRONLY | O_CREAT | O_APPEND));
  ASSIGN_OR_RETURN(os::SocketPair output, os::SocketPair::Create());

  // The agent's folder, LAB/local/RUN, goes with its run. Engines must stay.
  const os::Path build_cache =
      directory.parent_path().parent_path() / "build-cache";
  std::vector<std::string> arguments = {
      program,
      "serve",
      "--dir=" + directory.string(),
      "--private-socket=" + (socket_directory_ / kSocket).string(),
      "--build-cache=" + build_cache.string(),
      "--allow-commands"};
  if (os::Exists(directory / kSharesBoard))
    arguments.emplace_back("--share-board");
  if (options_.linger) arguments.emplace_back("--linger");
  ASSIGN_OR_RETURN(
      os::Child process,
      os::Child::Spawn(arguments,
                       {input.get(), output.theirs.get(), log.get()}));
  process_.emplace(std::move(process));
  input.Close();
  output.theirs.Close();
  char ready = 0;
  std::string end = "gave no answer";
  if (Await(output.ours, kStartPatience)) {
    if (read(output.ours.get(), &ready, 1) == 1) return absl::OkStatus();
    const int status = process_->Wait();
    // That comes from outside, as when memory is short, so it need not recur.
    const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (killed && revivals_++ < kMostRevivals) return Spawn();
    end = os::DescribeExit(status);
  }
  process_.reset();
  return absl::InternalError(absl::StrCat("the local agent did not start: it ",
                                          end, ". ",
                                          os::ReadFile(log_path).value_or("")));
}

void LocalAgent::NoteDeath() {
  // The folder goes when the run is complete.
  const os::Path kept = options_.directory.parent_path() / "died.log";
  death_ =
      absl::StrCat("The local agent ", os::DescribeExit(process_->Wait()),
                   " and was started again. Its log is in ", kept.string());
  std::error_code ignored;
  std::filesystem::copy_file(options_.directory / "agent.log", kept,
                             std::filesystem::copy_options::overwrite_existing,
                             ignored);
}

os::Path LocalAgent::Socket() {
  if (Await(lifeline_, {}) && revivals_++ < kMostRevivals) {
    if (process_) NoteDeath();
    if (const absl::Status started = Spawn(); !started.ok())
      death_ = std::string(started.message());
  }
  return socket_directory_ / kSocket;
}

std::optional<os::Path> LocalAgent::SocketOf(const os::Path& directory) {
  const os::Path socket = SocketDirectoryOf(directory) / kSocket;
  // Once the socket's folder has gone, another user could make its like.
  struct stat own {};
  struct stat found {};
  if (socket.is_absolute() && stat(directory.c_str(), &own) == 0 &&
      stat(socket.c_str(), &found) == 0 && found.st_uid == own.st_uid)
    return socket;
  return std::nullopt;
}

void LocalAgent::Lend(const os::Path& file, const std::string& sha256) const {
  std::error_code ignored;
  std::filesystem::create_symlink(file, options_.directory / kFiles / sha256,
                                  ignored);
}

void LocalAgent::RemoveIfDeserted(const os::Path& directory) {
  if (IsInhabited(directory)) return;
  RemoveSocketDirectory(SocketDirectoryOf(directory));
  std::error_code ignored;
  std::filesystem::remove_all(directory, ignored);
}

bool LocalAgent::IsNeglected(const os::Path& directory, Seconds time) {
  std::error_code error;
  const auto began =
      std::filesystem::last_write_time(directory / kAddress, error);
  return !IsInhabited(directory) &&
         (error || std::chrono::file_clock::now() - began > time);
}

LocalAgent::~LocalAgent() {
  // A command's cleanup may take a minute, and must not be cut short.
  const bool cleaning =
      !command::HomesThatOweCleanup(options_.directory).empty();
  // With no job, it has nothing to put in order.
  if (discarded_ && !cleaning) process_.reset();
  lifeline_.Close();
  if (process_ && (options_.linger || cleaning)) {
    process_->Disown();
    return;
  }
  if (process_ || discarded_) AwaitDeparture(options_.directory);
  if (process_) RemoveSocketDirectory(socket_directory_);
  process_.reset();
  if (discarded_) RemoveIfDeserted(options_.directory);
}

}  // namespace boardbench::remote

#include "agent/serve.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>

#include "absl/strings/str_cat.h"
#include "agent/jobs/worker.h"
#include "agent/process/log.h"
#include "agent/queue/job_queue.h"
#include "agent/rounds/capped_scratch.h"
#include "agent/rounds/loaded_rounds.h"
#include "agent/rounds/reference_kernel.h"
#include "agent/rounds/round_runner.h"
#include "agent/rounds/slowdown_rounds.h"
#include "agent/scripts/command_rounds.h"
#include "agent/service/server.h"
#include "agent/telemetry/watched_rounds.h"
#include "common/base/status_macros.h"
#include "common/os/process.h"
#include "common/pki/credentials.h"
#include "common/rpc/address.h"
#include "common/rpc/board_line.h"
#include "common/rpc/lifeline.h"
#include "workloads/command/homes.h"

namespace boardbench::agent {
namespace {

void WaitForStop(const os::Fd& signals, const ServeOptions& options,
                 const queue::JobQueue& queue,
                 const std::atomic<bool>& owes_cleanup) {
  constexpr int kLingerMs = 500;
  pollfd events[] = {{.fd = signals.get(), .events = POLLIN},
                     {.fd = STDIN_FILENO, .events = POLLIN}};
  while (true) {
    TEMP_FAILURE_RETRY(poll(events, options.private_socket ? 2 : 1, -1));
    if (events[0].revents != 0) return;
    // A private agent may have no next start to leave a cleanup to.
    if (!owes_cleanup && (!options.linger || queue.feed().Idle())) return;
    // A coordinator may take up the lifeline again meanwhile.
    TEMP_FAILURE_RETRY(poll(events, 1, kLingerMs));
  }
}

absl::StatusOr<pki::Credentials> LoadAgentCredentials(
    const os::Path& directory) {
  absl::StatusOr<pki::Credentials> credentials =
      pki::LoadCredentials(directory, pki::Role::kAgent);
  if (credentials.ok()) return credentials;
  return absl::InvalidArgumentError(absl::StrCat(
      credentials.status().message(),
      "; an agent needs the files that `boardbench enroll NAME --address "
      "HOST:PORT --out DIR` writes, readable by its user, in its --dir"));
}

absl::StatusOr<os::Fd> ClaimDirectory(const os::Path& directory) {
  RETURN_IF_ERROR(os::MakeDirectories(directory, 0700));
  absl::StatusOr<os::Fd> lock =
      os::LockFile(directory / "lock", /*wait=*/false);
  if (!absl::IsUnavailable(lock.status())) return lock;
  return absl::UnavailableError(
      absl::StrCat("another agent is using ", directory.string(),
                   "; stop it, or give this one its own --dir"));
}

absl::StatusOr<rounds::ProcessRoundRunner::Options> FindPrograms(
    const ServeOptions& options) {
  rounds::ProcessRoundRunner::Options programs{.root = options.root};
  ASSIGN_OR_RETURN(programs.reaper, os::SiblingProgram("boardbench-reaper"));
  ASSIGN_OR_RETURN(programs.runner,
                   options.runner ? absl::StatusOr<os::Path>(*options.runner)
                                  : os::SiblingProgram("boardbench-runner"));
  return programs;
}

// A private agent's coordinator waits for the word.
void AnnounceReady(const std::string& name, const service::Server& server,
                   bool is_private) {
  process::Log(absl::StrCat(name, " is listening on ", server.address()));
  if (!is_private) return;
  std::puts("ready");
  std::fflush(stdout);
}

// Only for show, so a failure is passed over.
void LeaveLastGlance(const queue::JobQueue& queue, const os::Path& directory) {
  if (!queue.feed().Idle()) return;
  v1::Glance glance;
  queue.feed().Glance(glance);
  os::WriteFileAtomically(directory / rpc::kLastGlance,
                          glance.SerializeAsString(), os::kPrivateFile)
      .IgnoreError();
}

// Its coordinator may have been killed.
void RemoveSocketFolder(const os::Path& socket) {
  unlink(socket.c_str());
  unlink((socket.parent_path() / rpc::kLifeline).c_str());
  rmdir(socket.parent_path().c_str());
}

}  // namespace

os::Fd WatchStopSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return os::Fd(signalfd(-1, &signals, SFD_CLOEXEC));
}

absl::Status Serve(const ServeOptions& options) {
  const os::Fd signals = WatchStopSignals();
  const bool is_private = options.private_socket.has_value();
  pki::Credentials credentials;
  std::string name = "local";
  if (!is_private) {
    RETURN_IF_ERROR(rpc::ParseHostPort(options.listen).status());
    ASSIGN_OR_RETURN(
        credentials,
        LoadAgentCredentials(options.credentials.value_or(options.directory)));
    ASSIGN_OR_RETURN(name, pki::HolderOf(credentials.certificate));
  }
  ASSIGN_OR_RETURN(auto programs, FindPrograms(options));
  const os::Path directory = std::filesystem::absolute(options.directory);
  ASSIGN_OR_RETURN(const os::Fd claim, ClaimDirectory(directory));
  const board::BoardFiles board(
      options.root,
      options.power_socket
          ? power::ReaderWithService(options.root, *options.power_socket)
          : nullptr);
  ASSIGN_OR_RETURN(const std::unique_ptr<jobs::Storage> storage,
                   jobs::Storage::Open(directory, options.storage,
                                       queue::BoardMoments(board)));
  queue::JobQueue& queue = storage->queue();
  rpc::RevocationList revocations(directory, credentials.authority);
  board::HeatGauge heat(board, MonotonicClock());
  service::AgentParts parts{.queue = queue,
                            .files = storage->files(),
                            .board = board,
                            .heat = heat,
                            .programs = {programs.reaper, programs.runner}};
  if (!options.share_board) parts.board_lock = rpc::BoardLockPath();
  if (!is_private) {
    parts.revocations = &revocations;
    queue.requests().CancelRevoked(revocations);
  }
  ASSIGN_OR_RETURN(
      const std::unique_ptr<service::Server> server,
      is_private
          ? service::Server::ListenOnSocket(*options.private_socket, parts)
          : service::Server::ListenOnTcp(options.listen, credentials, parts));

  programs.build_cache = storage->build_cache();
  rounds::ProcessRoundRunner processes(programs, storage->files(),
                                       MonotonicClock());
  power::PowerClient power(options.power_socket, board);
  // The service has done this already, unless it missed an earlier agent's
  // death.
  power.Apply({}).IgnoreError();
  scripts::CommandRounds commands(
      {.reaper = programs.reaper,
       .directory = directory,
       .root = options.root,
       .allowed = options.allow_commands,
       .secrets = [&] { return queue.turns().RunningSecrets(); },
       .append =
           [&](const v1::Event& event) { return queue.turns().Append(event); }},
      processes, storage->files(), MonotonicClock());
  rounds::LoadedRounds loaded(commands, programs.reaper, MonotonicClock());
  rounds::ReferencedRounds referenced(loaded, MonotonicClock());
  telemetry::WatchedRounds watched(referenced, board, power, heat,
                                   MonotonicClock(), !options.no_telemetry);
  rounds::SlowdownRounds compared(watched);
  rounds::CappedScratch rounds(
      compared, directory, options.storage.max_scratch_bytes, MonotonicClock());
  jobs::Worker worker({.scratch_dir = directory / "scratch",
                       .board_lock = parts.board_lock,
                       .gate = options.gate,
                       .files = board,
                       .tidy = [&] { storage->TrimBuildCache(); }},
                      queue.turns(), rounds, MonotonicClock());
  std::atomic<bool> owes_cleanup =
      !command::HomesThatOweCleanup(directory).empty();
  std::thread working([&] {
    const auto clean_up = [&] { commands.CleanUpLeftovers(); };
    owes_cleanup ? worker.DoWithBoard("cleanup", clean_up) : clean_up();
    owes_cleanup = false;
    worker.Run();
  });
  std::thread upkeep([&] { queue.upkeep().Run(); });

  AnnounceReady(name, *server, is_private);
  WaitForStop(signals, options, queue, owes_cleanup);
  // While it still answers, so that the job is never out of sight.
  if (is_private && options.linger) LeaveLastGlance(queue, directory);
  queue.Shutdown();
  working.join();
  upkeep.join();
  if (is_private) RemoveSocketFolder(*options.private_socket);
  return absl::OkStatus();
}

}  // namespace boardbench::agent

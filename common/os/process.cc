#include "common/os/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <set>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/base/mutex.h"

namespace boardbench::os {
namespace {

struct Spawned {
  Mutex mutex;
  std::set<pid_t> pids ABSL_GUARDED_BY(mutex);
};

Spawned& AllSpawned() {
  static auto* const spawned = new Spawned;
  return *spawned;
}

}  // namespace

absl::StatusOr<Child> Child::Spawn(const std::vector<std::string>& arguments,
                                   const std::vector<int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };

  // Copies above all targets, so that filling one cannot overwrite a source.
  const int count = static_cast<int>(descriptors.size());
  std::vector<Fd> copies;
  for (int target = 0; target < count; ++target) {
    if (descriptors[target] < 0) {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR,
                                       0);
      continue;
    }
    copies.emplace_back(fcntl(descriptors[target], F_DUPFD_CLOEXEC, count));
    if (!copies.back().valid()) return FileError("start", arguments.front());
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), target);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, count);

  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) {
    argv.push_back(const_cast<char*>(argument.c_str()));
  }
  argv.push_back(nullptr);
  pid_t pid = 0;
  const MutexLock lock(AllSpawned().mutex);
  errno =
      posix_spawn(&pid, argv[0], &actions, &attributes, argv.data(), environ);
  if (errno != 0) return FileError("start", arguments.front());
  AllSpawned().pids.insert(pid);
  return Child(pid);
}

bool Child::Owns(pid_t pid) {
  const MutexLock lock(AllSpawned().mutex);
  return AllSpawned().pids.contains(pid);
}

Child::~Child() {
  if (pid_ > 0) kill(pid_, SIGKILL);
  Wait();
}

void Child::KillGroup() const {
  if (pid_ > 0) kill(-pid_, SIGKILL);
}

int Child::Wait() {
  if (pid_ <= 0) return wait_status_;
  TEMP_FAILURE_RETRY(waitpid(pid_, &wait_status_, 0));
  const MutexLock lock(AllSpawned().mutex);
  AllSpawned().pids.erase(std::exchange(pid_, -1));
  return wait_status_;
}

absl::StatusOr<Pipe> Pipe::Create() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a pipe");
  }
  return Pipe{.reader = Fd(ends[0]), .writer = Fd(ends[1])};
}

absl::StatusOr<SocketPair> SocketPair::Create() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return absl::ErrnoToStatus(errno, "cannot make a socket pair");
  }
  return SocketPair{.ours = Fd(ends[0]), .theirs = Fd(ends[1])};
}

std::string DescribeExit(int wait_status) {
  if (WIFEXITED(wait_status)) {
    return absl::StrCat("exited with code ", WEXITSTATUS(wait_status));
  }
  const int signal = WTERMSIG(wait_status);
  const char* name = sigabbrev_np(signal);
  return absl::StrCat("was killed by signal ", signal,
                      name == nullptr ? ""
                                      : absl::StrCat(" (SIG", name, ", ",
                                                     sigdescr_np(signal), ")"));
}

void OpenStandardDescriptors() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

Path ProgramDirectory() {
  std::error_code ignored;
  const Path folder =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  // A bundle keeps dynamic programs and their loader, either of which the link
  // may name, behind launchers in bin/.
  const bool launched = folder.native().ends_with("/libexec/boardbench");
  return launched ? folder.parent_path().parent_path() / "bin" : folder;
}

absl::StatusOr<Path> SiblingProgram(const std::string& name) {
  Path program = ProgramDirectory() / name;
  if (access(program.c_str(), X_OK) != 0) {
    return absl::NotFoundError(absl::StrCat(
        program.string(),
        " is missing or not executable; keep all of boardbench's programs "
        "together in one folder"));
  }
  return program;
}

}  // namespace boardbench::os

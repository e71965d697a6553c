// boardbench-reaper [OPTION VALUE]... -- PROGRAM [ARGUMENT...]
//
// Runs one runner and leaves none of its descendants behind, whether the runner
// ends, times out or loses its agent. It is a program of its own because a
// process-group kill misses setsid(), a parent-death signal fires when the
// spawning thread ends, and a child inherits a large parent's peak memory. It
// uses the C library alone, to start fast.
//
// The options are for the program alone: --in FOLDER, --set NAME=VALUE,
// --unset NAME, and --file PATH, which is run under the name PROGRAM.

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>

#include "agent/reaper_protocol.h"

namespace boardbench {
namespace {

double MonotonicSeconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + now.tv_nsec * 1e-9;
}

double SecondsOf(const timeval& time) {
  return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6;
}

// If memory runs out all the same, the runner should go rather than the agent.
void VolunteerForOutOfMemoryKill() {
  const int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (fd < 0) return;
  dprintf(fd, "1000");
  close(fd);
}

// What the runner's process tells before it becomes the runner.
struct Birth {
  double executed_at_s;
  int error;
};

// Null if the arguments do not have the form above.
char** FindCommand(char** options) {
  while (options[0] != nullptr && options[1] != nullptr) {
    if (strcmp(options[0], "--") == 0) return options + 1;
    options += 2;
  }
  return nullptr;
}

// Returns the file to run, or null.
const char* ApplyOptions(char** options, char** command) {
  const char* file = command[0];
  for (; options + 1 != command; options += 2) {
    if (strcmp(options[0], "--file") == 0) file = options[1];
    if (strcmp(options[0], "--set") == 0) putenv(options[1]);
    if (strcmp(options[0], "--unset") == 0) unsetenv(options[1]);
    if (strcmp(options[0], "--in") == 0 && chdir(options[1]) != 0)
      return nullptr;
  }
  return file;
}

[[noreturn]] void BecomeRunner(char** options, char** command, Birth& birth) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  VolunteerForOutOfMemoryKill();
  // A core dump could fill a board's SD card.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const char* file = ApplyOptions(options, command);
  // The first write to the page is slow.
  birth.error = 0;
  birth.executed_at_s = MonotonicSeconds();
  if (file != nullptr) execv(file, command);
  birth.error = errno;
  dprintf(STDERR_FILENO, "cannot start %s: %s\n", command[0], strerror(errno));
  _exit(127);
}

pid_t ParentOf(pid_t pid) {
  char text[512];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  const int fd = open(text, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  const ssize_t size = read(fd, text, sizeof text - 1);
  close(fd);
  if (size <= 0) return 0;
  text[size] = '\0';
  // "pid (name) state parent", where the name may hold anything.
  const char* after_name = strrchr(text, ')');
  return after_name == nullptr ? 0 : atoi(after_name + strlen(") S"));
}

// Scans /proc, since not every kernel has /proc/PID/task/TID/children. A
// child's id cannot be reused before this process has waited for it.
void KillChildren() {
  DIR* processes = opendir("/proc");
  if (processes == nullptr) return;
  while (const dirent* entry = readdir(processes)) {
    const pid_t pid = atoi(entry->d_name);
    if (pid > 0 && ParentOf(pid) == getpid()) kill(pid, SIGKILL);
  }
  closedir(processes);
}

// Collects the children that have ended. Returns whether any are left.
bool Collect(pid_t& runner, ReaperReport& report) {
  while (true) {
    int status = 0;
    rusage usage{};
    const pid_t ended = wait4(-1, &status, WNOHANG, &usage);
    if (ended <= 0) return ended == 0;
    if (ended == runner) {
      report.ended_at_s = MonotonicSeconds();
      report.wait_status = status;
      report.user_s = SecondsOf(usage.ru_utime);
      report.system_s = SecondsOf(usage.ru_stime);
      runner = 0;
    }
    report.peak_resident_kib =
        std::max<int64_t>(report.peak_resident_kib, usage.ru_maxrss);
  }
}

int Reap(char** options) {
  char** command = FindCommand(options);
  if (fcntl(kReaperControlFd, F_SETFD, FD_CLOEXEC) != 0 || command == nullptr) {
    fputs("boardbench-reaper is started by boardbench-agent, not by hand.\n",
          stderr);
    return 2;
  }
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) {
    sigaddset(&watched, signal);
  }
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  const int signals = signalfd(-1, &watched, SFD_CLOEXEC);
  // Orphans become children of this process, so that it can find them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Even if stopped, it must see the agent go.
  prctl(PR_SET_PDEATHSIG, SIGCONT);

  void* shared = mmap(nullptr, sizeof(Birth), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  auto* birth = static_cast<Birth*>(shared);

  ReaperReport report{.spawned_at_s = MonotonicSeconds()};
  pid_t runner = signals < 0 || shared == MAP_FAILED ? -1 : fork();
  if (runner == 0) BecomeRunner(options, command, *birth);
  if (runner < 0) {
    perror("cannot start the runner");
    return 1;
  }

  bool ending = false;
  while (Collect(runner, report)) {
    ending = ending || runner == 0;
    if (ending) KillChildren();
    pollfd events[] = {{.fd = signals, .events = POLLIN},
                       {.fd = kReaperControlFd, .events = POLLIN}};
    // A descendant adopted from a grandchild raises no signal here.
    constexpr int kRescanMs = 10;
    poll(events, ending ? 1 : 2, ending ? kRescanMs : -1);
    signalfd_siginfo received{};
    if (events[0].revents != 0 &&
        read(signals, &received, sizeof received) > 0 &&
        received.ssi_signo != SIGCHLD) {
      ending = true;
      report.reaper_signal = static_cast<int>(received.ssi_signo);
    }
    ending = ending || events[1].revents != 0;
  }
  report.executed_at_s = birth->executed_at_s;
  report.start_error = birth->error;
  send(kReaperControlFd, &report, sizeof report, MSG_NOSIGNAL);
  return 0;
}

}  // namespace

}  // namespace boardbench

int main(int /*argc*/, char** argv) { return boardbench::Reap(argv + 1); }

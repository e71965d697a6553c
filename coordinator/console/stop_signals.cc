#include "coordinator/console/stop_signals.h"

#include <atomic>
#include <csignal>

namespace boardbench::console {
namespace {

std::atomic<int> requests = 0;

// Only a second Ctrl-C says that someone is impatient: `timeout` and shells
// send their signal to a process and then again to its group.
void Note(int signal) {
  int none = 0;
  if (!requests.compare_exchange_strong(none, 1) && signal == SIGINT)
    ++requests;
}

}  // namespace

void CatchStopSignals() {
  struct sigaction action {};
  action.sa_handler = Note;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Under nohup, the command is meant to outlive the terminal.
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // A reader of the progress that has gone away must not end the run.
  std::signal(SIGPIPE, SIG_IGN);
}

void OutliveTerminal() { std::signal(SIGHUP, SIG_IGN); }

int StopRequests() { return requests; }

}  // namespace boardbench::console

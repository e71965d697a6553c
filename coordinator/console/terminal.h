// The user's terminal, shared by hosts that are worked on at the same time.
#ifndef BOARDBENCH_COORDINATOR_CONSOLE_TERMINAL_H_
#define BOARDBENCH_COORDINATOR_CONSOLE_TERMINAL_H_

#include <atomic>
#include <optional>
#include <string>
#include <vector>
#include "common/base/mutex.h"
#include "common/os/files.h"
#include "coordinator/console/screen.h"

namespace boardbench::console {

// Thread-safe.
class Terminal {
 public:
  Terminal();

  bool can_ask() const { return can_ask_; }
  bool is_asking() const { return asking_; }
  // For when something else is about to draw on the screen.
  void StopAsking() { can_ask_ = false; }

  // To stderr; held back while a question is open.
  void Print(const ScreenLine& line);

  enum class Echo { kOn, kOff };
  // One question at a time. Absent without a terminal, or if the user stops.
  std::optional<std::string> Ask(const std::string& question, Echo echo);

 private:
  std::optional<std::string> ReadLine() const;

  os::Fd tty_;
  std::atomic<bool> can_ask_;
  std::atomic<bool> asking_ = false;
  // Held for as long as a question is open.
  Mutex question_mutex_ ABSL_ACQUIRED_BEFORE(screen_mutex_);
  Mutex screen_mutex_;
  StderrScreen screen_ ABSL_GUARDED_BY(screen_mutex_);
  std::vector<ScreenLine> held_ ABSL_GUARDED_BY(screen_mutex_);
};

}  // namespace boardbench::console

#endif  // BOARDBENCH_COORDINATOR_CONSOLE_TERMINAL_H_

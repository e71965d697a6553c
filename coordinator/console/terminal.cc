#include "coordinator/console/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "coordinator/console/stop_signals.h"

namespace boardbench::console {

Terminal::Terminal()
    : tty_(isatty(STDIN_FILENO) == 1 ? open("/dev/tty", O_RDWR | O_CLOEXEC)
                                     : -1),
      can_ask_(tty_.valid()) {}

void Terminal::Print(const ScreenLine& line) {
  const MutexLock lock(screen_mutex_);
  asking_ ? held_.push_back(line) : screen_.Print(line);
}

std::optional<std::string> Terminal::Ask(const std::string& question,
                                         Echo echo) {
  const MutexLock turn(question_mutex_);
  termios usual{};
  if (!can_ask_ || StopRequests() > 0 || tcgetattr(tty_.get(), &usual) != 0)
    return std::nullopt;
  {
    const MutexLock lock(screen_mutex_);
    asking_ = true;
  }
  termios quiet = usual;
  quiet.c_lflag = (quiet.c_lflag & ~ECHO) | ECHONL;
  tcsetattr(tty_.get(), TCSAFLUSH, echo == Echo::kOn ? &usual : &quiet);
  // A board chooses the words of some questions.
  std::vector<std::string> lines = absl::StrSplit(question, '\n');
  for (std::string& line : lines) line = Printable(line);
  os::WriteAll(tty_.get(), absl::StrJoin(lines, "\n"), "the terminal")
      .IgnoreError();
  std::optional<std::string> answer = ReadLine();
  tcsetattr(tty_.get(), TCSANOW, &usual);
  if (!answer) os::WriteAll(tty_.get(), "\n", "the terminal").IgnoreError();

  const MutexLock lock(screen_mutex_);
  asking_ = false;
  for (const ScreenLine& line : std::exchange(held_, {})) screen_.Print(line);
  return answer;
}

std::optional<std::string> Terminal::ReadLine() const {
  std::string line;
  while (StopRequests() == 0) {
    pollfd event{.fd = tty_.get(), .events = POLLIN};
    if (poll(&event, 1, /*timeout=*/100) <= 0) continue;
    char c = 0;
    if (read(tty_.get(), &c, 1) != 1) break;
    if (c == '\n') return line;
    line += c;
  }
  return std::nullopt;
}

}  // namespace boardbench::console

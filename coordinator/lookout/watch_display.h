// Shows runs in progress: in place on a terminal, and else as lines.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_DISPLAY_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_DISPLAY_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "common/base/clock.h"
#include "coordinator/console/screen.h"
#include "coordinator/lookout/watched_run.h"

namespace boardbench::lookout {

// At most `rows` lines. Where not all fits, what is wrong comes first, then
// what is at work.
std::vector<console::ScreenLine> RunLines(const WatchedRun& run, size_t rows,
                                          size_t columns);

class WatchDisplay {
 public:
  WatchDisplay(console::Screen& screen, const Clock& clock)
      : screen_(screen), clock_(clock) {}

  void Show(const std::vector<WatchedRun>& runs, size_t columns);

 private:
  struct Said {
    std::string state;
    std::string text;
    Instant at;
  };

  void PrintChanges(const WatchedRun& run, bool several);
  // At once if `state` is new. A new `text` alone must wait its turn.
  void Say(const std::string& subject, const std::string& state,
           const std::string& text);

  console::Screen& screen_;
  const Clock& clock_;
  std::map<std::string, Said> said_;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_WATCH_DISPLAY_H_

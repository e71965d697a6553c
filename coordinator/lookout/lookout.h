// Asks the boards how they are, at a fixed rate, however often it is asked.
#ifndef BOARDBENCH_COORDINATOR_LOOKOUT_LOOKOUT_H_
#define BOARDBENCH_COORDINATOR_LOOKOUT_LOOKOUT_H_

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "common/base/clock.h"
#include "coordinator/lab/lab.h"
#include "reports/model/lab_now.h"

namespace boardbench::lookout {

class Lookout {
 public:
  struct Options {
    // Between two calls to one board.
    Seconds interval{5};
    // Also what the doctor goes by, much more rarely.
    bool checkups = false;
    // Start lets the user answer what ssh asks. Nothing is asked later.
    bool may_prompt = false;
    // The names of the boards to ask, which may include `local`; else all.
    std::optional<std::set<std::string>> only;
  };

  // It has a thread of its own, follows changes to the fleet, and changes
  // nothing in the lab or on a board.
  static std::unique_ptr<Lookout> Start(const lab::Lab& lab, Options options);

  virtual ~Lookout() = default;

  // Never null, and never waits for a board. Any thread may call it.
  virtual std::shared_ptr<const model::LabNow> Now() const = 0;
};

}  // namespace boardbench::lookout

#endif  // BOARDBENCH_COORDINATOR_LOOKOUT_LOOKOUT_H_

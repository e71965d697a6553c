// Why a result is not ok.
#ifndef BOARDBENCH_REPORTS_MODEL_REASON_H_
#define BOARDBENCH_REPORTS_MODEL_REASON_H_

#include <string>

namespace boardbench::model {

struct Reason {
  enum class Kind {
    // Not at all: it is ok.
    kNone,
    // In the words of the agent, or of whoever gave up on it.
    kGiven,
    kNotGiven,
    kNoStatus,
    kNoTime,
    kRunUnfinished,
    kNotStarted,
    kUnderWay,
    kNotInItsRun,
    kForOtherDevices,
  };

  Kind kind = Kind::kNone;
  std::string given;

  // NOLINTNEXTLINE(modernize-use-nullptr): version 14 misreads the implied 0.
  auto operator<=>(const Reason&) const = default;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_REASON_H_

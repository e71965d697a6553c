// The frames that a load with a camera lost, by its own reports.
#ifndef BOARDBENCH_AGENT_ROUNDS_LOAD_LOSSES_H_
#define BOARDBENCH_AGENT_ROUNDS_LOAD_LOSSES_H_

#include <map>
#include <optional>

#include "proto/runner.pb.h"

namespace boardbench::rounds {

class LoadLosses {
 public:
  // A report that does not count frames is passed over.
  void Note(const v1::RoundReport& report);

  // The share of its frames, between the reports around those two moments.
  // Absent if there are none.
  std::optional<double> ShareDuring(double from_s, double to_s,
                                    double interval_s) const;

 private:
  // In frames, since it began.
  struct Totals {
    double dropped = 0;
    // By which its inferences outlasted their intervals. Negative if it has
    // time to spare.
    double overrun = 0;
  };

  std::map<double, Totals> by_time_;
};

}  // namespace boardbench::rounds

#endif  // BOARDBENCH_AGENT_ROUNDS_LOAD_LOSSES_H_

// How far a time moved, and how sure that is.
#ifndef BOARDBENCH_REPORTS_MODEL_SHIFT_H_
#define BOARDBENCH_REPORTS_MODEL_SHIFT_H_

#include <cstddef>
#include <optional>

#include "common/stats/interval.h"

namespace boardbench::model {

// How runs of unchanged code differ, beyond what their own rounds suggest.
struct RunSpread {
  // One run's standard deviation, on a logarithmic scale.
  double sigma = 0;
  // The steps between past runs that it rests on. With none it is assumed.
  size_t steps = 0;
};

// A neighbour or a changing clock can move the median by making more of the
// rounds slow. Only a change of the work moves the fast and the slow ones too.
struct EndsShift {
  struct End {
    // The new time over the old.
    double ratio = 1;
    // The standard deviation of its logarithm for unchanged code.
    double sigma = 0;
  };
  End fast;
  End slow;
  // The steps between past runs that the deviations rest on. With none they are
  // assumed.
  size_t steps = 0;
  // How far both ends of the reference kernel moved.
  double drift = 1;
  // Rounds of one mode have no mix to change, and their median says more.
  bool two_modes = false;
};

struct Shift {
  // The new time over the old, with the 95% interval of the rounds alone.
  stats::Estimate ratio;
  // Of the side that has fewer.
  size_t rounds = 0;
  // The rest is absent for a pair, whose rounds ran side by side.
  std::optional<RunSpread> spread;
  // The reference kernel's ratio, if it moved by more than its own noise.
  std::optional<double> drift;
  // Absent too with few rounds.
  std::optional<EndsShift> ends;
};

struct JointRatio {
  stats::Estimate ratio;
  // The medians missed or contradicted a change that both ends show.
  bool by_ends = false;
  // The medians moved and an end did not, so the interval covers that end too.
  bool end_stayed = false;
};

enum class ChangeVerdict { kFaster, kSlower, kSame, kInconclusive };

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_SHIFT_H_

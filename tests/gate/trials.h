// How the gate fares on seeded timings, through the real stopping rule and the
// real verdicts.
#ifndef BOARDBENCH_TESTS_GATE_TRIALS_H_
#define BOARDBENCH_TESTS_GATE_TRIALS_H_

#include <cstddef>
#include <vector>

#include "reports/analysis/measure/observation.h"
#include "tests/gate/noise_model.h"

namespace boardbench {

inline constexpr int kTrials = 1000;

struct Trial {
  bool paired = false;
  // The first case's new work over its old. The other cases are unchanged.
  double work = 1;
  size_t cases = 1;
  // Stored runs before the old one.
  size_t history = 0;
  // The reference kernel sees none of the noise, as for a case on a GPU.
  bool blind = false;
};

// Counts of trials.
struct Tally {
  // An unchanged case was called faster or slower.
  int false_alarms = 0;
  // What the first case was called.
  int slower = 0;
  int faster = 0;
};

// Each case has a budget of 20 s and the default precision.
Tally RunTrials(const NoiseModel& model, const Trial& trial);

model::Observation ObservationOf(const std::vector<double>& rounds,
                                 const std::vector<double>& references);

// Each recorded run against the one before it, with the earlier ones as history
// and its times multiplied by `work`. Nothing in it is simulated.
Tally Replay(const Recorded& rounds, const Recorded& references, double work);

// Each recorded run against every other, without history.
Tally ReplayAnyTwo(const Recorded& rounds, const Recorded& references,
                   double work);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_GATE_TRIALS_H_

// How the gate fares on recorded noise, at default settings, through the real
// schedule and the real verdicts.
#ifndef BOARDBENCH_TESTS_REPORTS_GATE_TRIALS_H_
#define BOARDBENCH_TESTS_REPORTS_GATE_TRIALS_H_

#include <cstddef>
#include <optional>
#include <string>

#include "common/base/clock.h"
#include "tests/reports/gate/recording.h"

namespace boardbench {

// What the runs before the new one have of the reference kernel.
enum class Baseline {
  kPresent,
  // Another version of it, and no CPU times.
  kFirstRelease,
  kNoKernel
};

struct Trial {
  bool paired = false;
  // The first case's new work over its old. The other cases are unchanged.
  double work = 1;
  size_t cases = 1;
  // Stored runs before the old one.
  size_t history = 0;
  // Only such runs are drawn, if given.
  std::optional<bool> beside_neighbour;
  std::string kind;
  Baseline baseline = Baseline::kPresent;
};

// Shares of the trials, with --fail-above 5%.
struct Tally {
  // An unchanged case was called slower.
  double false_alarms = 0;
  double passed = 0;
  double undecided = 0;
  double failed = 0;
  // Of measuring a pair.
  Seconds median_time{};
};

Tally RunTrials(const Recording& recording, const Trial& trial, int count);

// The share of reports of six runs of one case, as six boards, that name any
// difference.
double TwinsToldApart(const Recording& recording, int count);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_GATE_TRIALS_H_

// How far a time or another figure moved, and how sure that is.
#ifndef BOARDBENCH_REPORTS_MODEL_SHIFT_H_
#define BOARDBENCH_REPORTS_MODEL_SHIFT_H_

#include <cstddef>
#include <optional>
#include <string>

#include "common/base/clock.h"
#include "common/stats/interval.h"
#include "common/stats/paired_change.h"

namespace boardbench::model {

// How runs of unchanged code differ, beyond what their own rounds show.
struct RunSpread {
  // One run's standard deviation, on a logarithmic scale.
  double sigma = 0;
  // The steps between past runs that it rests on. With none it is assumed.
  size_t steps = 0;
};

struct Shift {
  enum class Basis { kMedians, kCalmRounds, kCpuTimes };

  // The new time over the old. Its interval holds together with all the gate's
  // others.
  stats::Estimate ratio;
  Basis basis = Basis::kMedians;
  // The same of the CPU time.
  std::optional<stats::Estimate> cpu;
  // How much of the old time that was, up to 1.
  double cpu_share = 1;
  // Of the side that has fewer.
  size_t rounds = 0;
  // New rounds that took over twice as long as most, and as any old one.
  size_t stragglers = 0;

  // For a pair: what a round of each side takes from its budget.
  Seconds old_round{};
  Seconds new_round{};

  // Across runs.
  std::optional<RunSpread> spread;
  // The ratio of the reference kernel's best times.
  std::optional<double> drift;
};

// For a figure, kFaster stands for better and kSlower for worse.
enum class ChangeVerdict { kFaster, kSlower, kSame, kInconclusive };

// The labelled inputs that both models were given.
struct Flips {
  size_t inputs = 0;
  // Only the old one got them right, or only the new one.
  size_t lost = 0;
  size_t gained = 0;
};

// What the gate judges beside the time.
struct FigureChange {
  enum class Kind { kMetric, kMemory, kEnergy, kAccuracy };

  Kind kind = Kind::kMetric;
  // A metric's, or a score's.
  std::string name;
  std::string unit;
  bool higher_is_better = false;
  // Medians.
  std::optional<double> before;
  std::optional<double> after;
  // The factor by which it got worse. Absent if the two cannot be compared.
  std::optional<stats::Estimate> worse;
  std::optional<Flips> flips;
  // Of a score other than a classifier's accuracy, on the same inputs.
  std::optional<stats::Estimate> fall;
  ChangeVerdict verdict = ChangeVerdict::kInconclusive;
  stats::Answer answer = stats::Answer::kOpen;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_SHIFT_H_

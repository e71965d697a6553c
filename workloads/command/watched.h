// What the gate judges of a case in every round, beside its time.
#ifndef BOARDBENCH_WORKLOADS_COMMAND_WATCHED_H_
#define BOARDBENCH_WORKLOADS_COMMAND_WATCHED_H_

#include <string>
#include <vector>

#include "proto/event.pb.h"
#include "proto/job.pb.h"

namespace boardbench::command {

// A language model's time to its first token.
inline constexpr char kFirstTokenMetric[] = "ttft_s";

struct WatchedFigure {
  enum class Kind { kMetric, kMemory, kEnergy };

  Kind kind = Kind::kMetric;
  // These are a metric's.
  std::string name;
  std::string unit;
  bool higher_is_better = false;

  bool operator==(const WatchedFigure&) const = default;
};

// The metrics that have a `better`, a language model's first token, and what
// the question adds.
std::vector<WatchedFigure> WatchedFigures(const v1::Case& job_case,
                                          const v1::Question& question);

// NaN if the round lacks it, and for energy, which takes more than a look.
double ValueIn(const v1::Round& round, const WatchedFigure& figure);

}  // namespace boardbench::command

#endif  // BOARDBENCH_WORKLOADS_COMMAND_WATCHED_H_

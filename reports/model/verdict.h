// How one result stands to another.
#ifndef BOARDBENCH_REPORTS_MODEL_VERDICT_H_
#define BOARDBENCH_REPORTS_MODEL_VERDICT_H_

#include <cstddef>

#include "common/stats/interval.h"

namespace boardbench::model {

enum class Verdict {
  kFaster,
  kSlower,
  // The interval contains 1.
  kTie,
  // There is no interval.
  kInconclusive,
};

struct Comparison {
  // Index into Report::results.
  size_t baseline = 0;
  // This result's time over the baseline's.
  stats::Estimate ratio;
  Verdict verdict = Verdict::kInconclusive;
};

// What a case's ranking amounts to.
enum class Outcome {
  kNoResult,
  // One device has a result.
  kUnopposed,
  // Every other device is slower than the fastest.
  kWon,
  kTied,
  // A ratio has no interval.
  kInconclusive,
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_VERDICT_H_

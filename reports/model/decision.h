// Which board meets a need. Results are indexes into the report's.
#ifndef BOARDBENCH_REPORTS_MODEL_DECISION_H_
#define BOARDBENCH_REPORTS_MODEL_DECISION_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/stats/interval.h"
#include "proto/record.pb.h"

namespace boardbench::model {

// From the best to the worst.
enum class Meets { kYes, kUnsure, kNo };

// kLoad is the share of its frames that a camera beside the case may drop.
// Of a language model, kP99 is that of the times between tokens.
enum class Term {
  kStreams,
  kFps,
  kTokens,
  kFirstToken,
  kLoad,
  kP99,
  kAccuracy,
  kWatts,
  kMemory,
  kPrice
};

// The need is the least of these, and the most of the others.
inline bool IsMoreBetter(Term term) {
  return term == Term::kStreams || term == Term::kFps ||
         term == Term::kTokens || term == Term::kAccuracy;
}

// Why a term is unsure.
enum class Unknown {
  kNothing,
  // Its interval lies on both sides of the need.
  kTooClose,
  kNoInterval,
  kNotMeasured,
  // A language model has no frames, and other work no tokens.
  kOtherKind,
  // The case's frames came at another rate than the need's.
  kOtherRate,
  kOtherStreams,
  // It was disturbed, or ran out of time.
  kDoubtfulSearch,
  kDoubtfulLabels,
  // The sensor covers only part of the board.
  kPartOfBoard,
  // It ran faster than the need asks, which takes more power.
  kFlatOut,
};

struct TermVerdict {
  Term term = Term::kFps;
  double needed = 0;
  std::optional<stats::Estimate> figure;
  Meets meets = Meets::kUnsure;
  Unknown unknown = Unknown::kNotMeasured;
  // Of frames that come on their own clock: the rate that it could serve.
  std::optional<stats::Estimate> capacity;
  // The figure is the best that it could be, as a median is for a p99.
  bool is_bound = false;
  // It is met though its interval is not, since more streams kept up.
  bool by_search = false;
};

// What keeps a result from being recommended, whatever its figures.
enum class Obstacle {
  kNone,
  kNoResult,
  kOtherInputs,
  // Other boards did the task at another size, or with another network.
  kOtherWork,
  kTimingOnly,
  kThrottled,
};

// How many times over a term is met. Below 1 it is missed.
struct Headroom {
  Term term = Term::kFps;
  stats::Estimate factor;
};

// One board with one form of the work.
struct Candidate {
  size_t result = 0;
  Meets meets = Meets::kUnsure;
  Obstacle obstacle = Obstacle::kNone;
  // Those that the need has, in the order of Term.
  std::vector<TermVerdict> terms;
  // The least of those that more load would use up.
  std::optional<Headroom> headroom;
  // That it ran at once; for a search, that keep up.
  size_t streams = 1;
};

struct Decision {
  v1::Need need;
  // Of all prices. May be empty.
  std::string currency;
  // The recommendation or else the nearest comes first, then those that meet
  // the need, may meet it, and miss it. The lists below index this.
  std::vector<Candidate> rows;
  // Each board's first row.
  std::vector<size_t> boards;
  // Other boards that are as cheap as the recommendation, and surely no worse.
  std::vector<size_t> ties;
  // The first row of each other task or load, where its answer is another.
  std::vector<size_t> otherwise;

  const Candidate* recommended() const {
    return !rows.empty() && rows.front().meets == Meets::kYes ? rows.data()
                                                              : nullptr;
  }
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_DECISION_H_

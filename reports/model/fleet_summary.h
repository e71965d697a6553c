// How the devices stand to each other over all cases. Devices, cases and
// results are indexes into the report's.
#ifndef BOARDBENCH_REPORTS_MODEL_FLEET_SUMMARY_H_
#define BOARDBENCH_REPORTS_MODEL_FLEET_SUMMARY_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/stats/interval.h"
#include "reports/model/verdict.h"

namespace boardbench::model {

struct DeviceScore {
  size_t device = 0;
  // The geometric mean of its times over the score's cases, in seconds.
  stats::Estimate time;
  // The reference's mean time over its own: higher is faster. It is exactly 1,
  // with no interval, for the reference.
  stats::Estimate speed;
  // Against the reference, for which it is kTie.
  Verdict verdict = Verdict::kTie;
  // One more than the number of devices that are surely faster, so devices that
  // tie share a place. Absent without an interval.
  std::optional<size_t> place;
  // Speed over price, as a share of the best such figure.
  std::optional<stats::Estimate> value;
};

enum class WhyUnscored {
  kUnfinished,
  kNothingVerified,
  // Its results dropped frames, or ran their own number of streams.
  kOtherLoad,
  // It lost more cases than it has verified results.
  kMostlyLost,
  kNothingInCommon,
};

struct UnscoredDevice {
  size_t device = 0;
  WhyUnscored why = WhyUnscored::kUnfinished;
};

struct Score {
  // Those that every ranked device ran on the same inputs, with a checked
  // output. Never empty.
  std::vector<size_t> cases;
  // The baseline, or if that is not ranked, the fastest.
  size_t reference = 0;
  // Fastest first; two or more.
  std::vector<DeviceScore> ranked;
  std::vector<UnscoredDevice> unranked;
};

struct FactDifference {
  // Such as "power mode".
  std::string fact;
  std::string own;
  // What most boards of the model have.
  std::string usual;
};

// A board that stands out among three or more of one model.
struct OddBoard {
  size_t device = 0;
  std::string model;
  // Of that model, itself included.
  size_t boards = 0;
  // The cases in which its time stands out, of those that could be compared.
  // Empty if only its facts do.
  std::vector<size_t> cases;
  size_t cases_compared = 0;
  // Over `cases`, its time against that of the model's median board.
  std::optional<stats::Estimate> ratio;
  std::vector<FactDifference> differences;
};

struct FleetSummary {
  // Absent with fewer than two devices.
  std::optional<size_t> baseline;
  // By result: against the same case on the baseline. Absent for the baseline
  // itself, and unless both results are in the case's ranking.
  std::vector<std::optional<Comparison>> against_baseline;
  std::optional<Score> score;
  // Those whose times stand out come first, the furthest first.
  std::vector<OddBoard> odd_boards;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_FLEET_SUMMARY_H_

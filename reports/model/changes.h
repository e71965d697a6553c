// What changed from an old run to a new one, or from old variants to new ones,
// and whether that passes the gate.
//
// Text in it is as it arrived: a renderer makes it safe.
#ifndef BOARDBENCH_REPORTS_MODEL_CHANGES_H_
#define BOARDBENCH_REPORTS_MODEL_CHANGES_H_

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "reports/model/difference.h"
#include "reports/model/layers.h"
#include "reports/model/observation.h"
#include "reports/model/rare.h"
#include "reports/model/shift.h"

namespace boardbench::model {

struct GateRules {
  // 0.05 for 5%.
  std::optional<double> fail_above;
  bool strict = false;
  bool allow_undecided = false;
  size_t allow_unreachable = 0;
  // These are held to the limit too.
  bool memory = false;
  bool energy = false;

  bool gated() const { return fail_above || strict; }
  double limit() const { return fail_above.value_or(0.05); }
  // How near to no change "same" is.
  double margin() const { return limit() > 0 ? limit() : 0.05; }
};

// The old or the new of a change.
struct Side {
  // Absent if the run does not have the case on that device.
  std::optional<v1::CaseStatus> status;
  Reason reason;
  // There when the status is ok, and only then.
  std::optional<stats::Estimate> time;
  // Why that is not the model's time, if it is not.
  Rare<std::string> made_up_input;
  // Of a search. The time is that of so many streams at once.
  std::optional<size_t> max_streams;
  // It is a language model's, and the time that of one token.
  bool of_tokens = false;
};

enum class Objection {
  kNone,
  // Surely worse, and by more than the limit.
  kRegression,
  // It may or may not be past the limit.
  kUndecided,
  // Undecided or inconclusive, and the gate is strict.
  kNotSurelyFine,
  // It was ok and is no longer, or is missing.
  kBroken,
  // More boards are down than is allowed.
  kUnreachable,
};

struct Change {
  std::string device;
  std::string case_id;
  std::string name;
  std::string label;
  // The old variant's, in a pair.
  std::string against_case_id;
  std::string against_label;
  Side before;
  Side after;
  std::vector<Difference> differences;
  std::optional<double> reference_ratio;
  // Absent unless the two can be compared.
  std::optional<Shift> shift;

  // These two are of the time.
  ChangeVerdict verdict = ChangeVerdict::kInconclusive;
  stats::Answer answer = stats::Answer::kOpen;
  std::vector<FigureChange> figures;
  // Of a model that got slower.
  Rare<LayerGap> layers;
  // For a pair that is open: about how many rounds would settle it.
  std::optional<double> rounds_needed;
  // Its `max_rounds`, if it was measured for the gate.
  std::optional<size_t> gated_rounds;
  Objection objection = Objection::kNone;
};

// The later outranks the earlier.
enum class GateOutcome { kPassed, kUndecided, kFailed, kRegressed };

struct Changes {
  // The same run, for paired variants.
  Occasion old_run;
  Occasion new_run;
  bool paired = false;
  GateRules rules;
  std::deque<Change> list;
  // Those that have a shift.
  size_t comparisons = 0;
  // With their other figures.
  size_t questions = 0;
  std::vector<std::string> unreachable;
  // The labels of a paired run's cases that are in no pair.
  std::vector<std::string> unpaired;
  GateOutcome outcome = GateOutcome::kPassed;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_CHANGES_H_

// A reason to trust a result less.
#ifndef BOARDBENCH_REPORTS_MODEL_WARNING_H_
#define BOARDBENCH_REPORTS_MODEL_WARNING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <variant>

#include "reports/model/ailment.h"
#include "reports/model/board_state.h"
#include "reports/model/finding.h"

namespace boardbench::model {

enum class WarningKind {
  kComputesWrongly,
  kAnswersDiffer,
  kInputsVary,
  kInputsDiffer,
  kMadeUpInput,
  kDroppedFrames,
  kDoubtfulAccuracy,
  kFallback,
  kGpuUnused,
  kTimingOnly,
  kUnverified,
  kPoorFit,
  kCleanupFailed,
  kOutputsMissed,
  kAgentRestarted,
  kUnwell,
  kConditionsChanged,
  kThrottled,
  kSwapping,
  kDisturbed,
  kNotCooled,
  kDrift,
  kNoInterval,
  kImprecise,
};

struct Warning {
  WarningKind kind = WarningKind::kImprecise;
  // Index into Report::devices.
  size_t device = 0;
  // Absent when it concerns the whole device.
  std::optional<size_t> case_index;
  // What its result and device do not show: the runner's own words, the rounds
  // that were marked, an ailment, what a GPU did, or how far the times drifted
  // as a fraction.
  std::variant<std::string, MarkedRounds, Ailment, GpuUse, double> evidence;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_WARNING_H_

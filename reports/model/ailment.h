// What about a board would spoil its measurements.
#ifndef BOARDBENCH_REPORTS_MODEL_AILMENT_H_
#define BOARDBENCH_REPORTS_MODEL_AILMENT_H_

#include <string>

namespace boardbench::model {

enum class AilmentKind {
  kLowPowerMode,
  kOfflineCores,
  kPowerSavingGovernor,
  kThrottled,
  kHot,
  kBackgroundLoad,
  kLittleMemory,
  kDesktop,
  kMissingGroup,
  kMissingRuntime,
  kUsb2,
  kWrongClock,
  kNotRestored,
};

// The board's facts and checkup have its figures.
struct Ailment {
  AilmentKind kind = AilmentKind::kLowPowerMode;
  // It makes the board slower than it can be, or leaves an accelerator out.
  bool serious = false;
  // The group, the runtime or the link; or the settings that were not restored.
  std::string subject;
  // What mends it: a runtime's package, or the right time in Unix seconds.
  std::string remedy;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_AILMENT_H_

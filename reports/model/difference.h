// What, apart from its time, tells one run of a case from another.
#ifndef BOARDBENCH_REPORTS_MODEL_DIFFERENCE_H_
#define BOARDBENCH_REPORTS_MODEL_DIFFERENCE_H_

#include <string>

namespace boardbench::model {

enum class FactKind {
  // Another processor or board under the same device name.
  kHardware,
  // How fast the board may go: power mode, cores, clocks, an accelerator's
  // link.
  kSetting,
  // The kernel, JetPack, a runtime.
  kSoftware,
  // The workload's version.
  kWorkload,
  // The case's own files, such as a new model or program.
  kInputs,
};

struct Difference {
  FactKind kind = FactKind::kSoftware;
  // Such as "kernel" or "power mode".
  std::string name;
  std::string from;
  std::string to;
};

}  // namespace boardbench::model

#endif  // BOARDBENCH_REPORTS_MODEL_DIFFERENCE_H_

// What, apart from its time, tells one run of a case from another.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_

#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/measure/observation.h"

namespace boardbench {

struct Difference {
  enum class Kind {
    // Another processor or board under the same device name.
    kHardware,
    // How fast the board may go: power mode, cores, governor, clocks.
    kSetting,
    // The kernel, JetPack, a runtime.
    kSoftware,
    // The workload's version.
    kWorkload,
    // The case's own files, such as a new model or program.
    kInputs,
  };
  Kind kind = Kind::kSoftware;
  // Such as "kernel" or "power mode".
  std::string name;
  std::string from;
  std::string to;
};

// What only one of the two knows is no difference.
std::vector<Difference> FindDifferences(const Observation& before,
                                        const Observation& after);

// "kernel 4.9.253 → 4.9.337, power mode MAXN → 5W".
std::string DifferencesText(const std::vector<Difference>& differences);

// How much longer the reference kernel took, if the two can be compared.
std::optional<Estimate> ReferenceRatio(const Observation& before,
                                       const Observation& after);

// "+4.1%", "-25%".
std::string ChangeText(double ratio);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_DIFFERENCES_H_

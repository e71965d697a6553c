// The probe that explains a language model's rate.
#ifndef BOARDBENCH_COORDINATOR_SUITE_IMPLIED_PROBE_H_
#define BOARDBENCH_COORDINATOR_SUITE_IMPLIED_PROBE_H_

#include <vector>

#include "coordinator/suite/suite.h"

namespace boardbench::suite {

// Adds the bandwidth probe for the devices and power modes of the language
// models among `tables`, unless they have that probe.
void AddImpliedProbe(std::vector<CaseTable>& tables);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_IMPLIED_PROBE_H_

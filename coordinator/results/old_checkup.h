// The first results.json files have a device's ailments, but not the checkup
// that they were diagnosed from.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_OLD_CHECKUP_H_
#define BOARDBENCH_COORDINATOR_RESULTS_OLD_CHECKUP_H_

#include <string>

#include "proto/event.pb.h"

namespace boardbench {

// Adds what leads to the ailment that those files word as `what`. The ailment
// is diagnosed afresh, so the command that a report suggests is never a file's.
void RecoverCheckup(const std::string& what, v1::Checkup& checkup,
                    v1::JobFinished& finished);

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_RESULTS_OLD_CHECKUP_H_

// Why a night did not pass, briefly enough to be kept with it.
#ifndef BOARDBENCH_COORDINATOR_NIGHTLY_REMARKS_H_
#define BOARDBENCH_COORDINATOR_NIGHTLY_REMARKS_H_

#include <vector>

#include "coordinator/nightly/references.h"
#include "reports/model/night.h"

namespace boardbench::nightly {

// The gravest first. `before` are the references that it was judged by.
std::vector<model::NightRemark> RemarksOn(const Judgement& judgement,
                                          const References& before);

}  // namespace boardbench::nightly

#endif  // BOARDBENCH_COORDINATOR_NIGHTLY_REMARKS_H_

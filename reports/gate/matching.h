// Finds what is to be compared with what.
#ifndef BOARDBENCH_REPORTS_GATE_MATCHING_H_
#define BOARDBENCH_REPORTS_GATE_MATCHING_H_

#include <functional>
#include <vector>

#include "proto/record.pb.h"
#include "reports/gate/changes.h"

namespace boardbench {

struct Report;

// Stored runs of a case on a device, oldest first.
using PastRuns = std::function<std::vector<Observation>(const SeriesKey&)>;

// Matches on device and case id. What neither run could measure is left out,
// unless it failed or its board is down.
Changes CompareRuns(v1::RunRecord before, v1::RunRecord after,
                    const PastRuns& past, const GateRules& rules);

bool HasVariants(const v1::Job& job);

// Each case that is `against` another, paired by block. The report must be of
// one run.
Changes CompareVariants(const Report& report, const GateRules& rules);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_GATE_MATCHING_H_

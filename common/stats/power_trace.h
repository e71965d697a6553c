// Watts over time.
#ifndef BOARDBENCH_COMMON_STATS_POWER_TRACE_H_
#define BOARDBENCH_COMMON_STATS_POWER_TRACE_H_

#include <optional>

#include "proto/device.pb.h"

namespace boardbench::stats {

// The mean power between two moments, from the figures that lie wholly between
// them. Absent unless those are at least three and span half of that time.
std::optional<double> MeanWatts(const v1::PowerTrace& trace, double from_s,
                                double to_s);

// Replaces a long trace by a thousand or so means that hold the same energy.
void Condense(v1::PowerTrace& trace);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_POWER_TRACE_H_

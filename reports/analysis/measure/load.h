// Rates, drops and latencies, over all of a result's streams and rounds.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_LOAD_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_LOAD_H_

#include <span>

#include "reports/model/report.h"

namespace boardbench::measure {

// Sets the measurement's `load` and `percentiles`, and what its metrics and
// caveats say of dropped frames. There is a round, and each has a sample.
void AddLoad(std::span<const v1::Round> rounds, const v1::Case& spec,
             model::Measurement& measured);

// A search may have corrected itself, and only its last number of streams
// counts. So many rounds came before that.
size_t RoundsAtEarlierNumbers(std::span<const v1::Round> rounds);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_LOAD_H_

// Reduces the telemetry of a result's rounds to the board's state and energy.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_BOARD_STATE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_BOARD_STATE_H_

#include <map>
#include <span>
#include <string>

#include "proto/event.pb.h"
#include "proto/job.pb.h"
#include "reports/model/report.h"

namespace boardbench::measure {

model::BoardState SummarizeBoard(std::span<const v1::Round> rounds,
                                 bool sustained);

// For one operation. NaN if the round cannot tell.
double JoulesOf(const v1::Round& round);

// Metric name to work per watt, which is work per joule: "gflops_per_w".
std::map<std::string, double> WorkPerWatt(const v1::Work& work,
                                          const model::Energy& energy);

bool WasThrottled(const model::Result& result);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_BOARD_STATE_H_

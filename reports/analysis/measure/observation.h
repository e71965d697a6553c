// Cuts results down to what comparing them with other runs needs.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_OBSERVATION_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_OBSERVATION_H_

#include <cstddef>
#include <string>
#include <vector>

#include "proto/record.pb.h"
#include "reports/model/observation.h"
#include "reports/model/report.h"

namespace boardbench::measure {

// The result must be ok.
model::Trace TraceOf(const v1::Case& spec, const model::Result& result);

// One for each of the plan's cases, in their order.
std::vector<model::ObservedResult> Observe(const v1::RunPlan& plan,
                                           v1::DeviceRecord device);

// Without what only a device knows.
model::Occasion OccasionOf(const v1::RunPlan& plan);

// As in LanguageObservation.
std::string FileOf(const v1::Task& task);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_OBSERVATION_H_

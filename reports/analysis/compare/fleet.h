// Compares the devices over all cases.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FLEET_H_
#define BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FLEET_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "reports/model/report.h"

namespace boardbench::compare {

// The report must have its rankings. With no `baseline`, an index into
// Report::devices, it is the fastest of the devices with the most results.
model::FleetSummary SummarizeFleet(
    const model::Report& report, std::optional<size_t> baseline = std::nullopt);

// A result's rates over its device's price: "operations_per_s_per_price",
// "gflops_per_price". Empty without a price, or unless the result is ranked.
std::map<std::string, double> WorkPerPrice(const model::Report& report,
                                           size_t result);

}  // namespace boardbench::compare

#endif  // BOARDBENCH_REPORTS_ANALYSIS_COMPARE_FLEET_H_

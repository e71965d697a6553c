// Tables with a row for each of some results, as indexes into Report::results.
// Each is empty if it has nothing to show.
#ifndef BOARDBENCH_REPORTS_RENDER_PAGE_RESULT_TABLES_H_
#define BOARDBENCH_REPORTS_RENDER_PAGE_RESULT_TABLES_H_

#include <cstddef>
#include <span>
#include <string>

#include "reports/model/report.h"

namespace boardbench::page {

enum class RowNames { kDevice, kDeviceAndCase };

// Load time, first inference, percentiles, throughput, memory and accuracy.
std::string InferenceTable(const model::Report& report,
                           std::span<const size_t> results, RowNames names);

// Power, energy, and work per watt and per unit of price.
std::string CostTable(const model::Report& report,
                      std::span<const size_t> results, RowNames names);

}  // namespace boardbench::page

#endif  // BOARDBENCH_REPORTS_RENDER_PAGE_RESULT_TABLES_H_

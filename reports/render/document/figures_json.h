// The keys that several parts of results.json have in common. A result is named
// by its index in Report::results.
#ifndef BOARDBENCH_REPORTS_RENDER_DOCUMENT_FIGURES_JSON_H_
#define BOARDBENCH_REPORTS_RENDER_DOCUMENT_FIGURES_JSON_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "common/json/writer.h"
#include "reports/model/report.h"

namespace boardbench {

void SetInterval(const Estimate& estimate, std::string_view low,
                 std::string_view high, JsonWriter& json);

// `device` and `case_id`.
void SetResultKey(const Report& report, size_t result, JsonWriter& json);
// `baseline_device` and `baseline_case_id`.
void SetBaseline(const Report& report, size_t result, JsonWriter& json);

// The baseline, the ratio with its interval, and the verdict.
void SetComparison(const Report& report, const Comparison& comparison,
                   JsonWriter& json);
// The same as an object under `key`.
void SetComparison(const Report& report, std::string_view key,
                   const std::optional<Comparison>& comparison,
                   JsonWriter& json);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_RENDER_DOCUMENT_FIGURES_JSON_H_

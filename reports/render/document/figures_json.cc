#include "reports/render/document/figures_json.h"

#include "reports/wording/wording.h"

namespace boardbench {

void SetInterval(const Estimate& estimate, std::string_view low,
                 std::string_view high, JsonWriter& json) {
  if (!estimate.interval) return;
  json.Set(low, estimate.interval->low).Set(high, estimate.interval->high);
}

void SetResultKey(const Report& report, size_t result, JsonWriter& json) {
  json.Set("device", report.results[result].device)
      .Set("case_id", report.CaseAt(result).id());
}

void SetBaseline(const Report& report, size_t result, JsonWriter& json) {
  json.Set("baseline_device", report.results[result].device)
      .Set("baseline_case_id", report.CaseAt(result).id());
}

void SetComparison(const Report& report, const Comparison& comparison,
                   JsonWriter& json) {
  SetBaseline(report, comparison.baseline, json);
  json.Set("ratio", comparison.ratio.value);
  SetInterval(comparison.ratio, "ci_low", "ci_high", json);
  json.Set("verdict", VerdictName(comparison.verdict));
}

void SetComparison(const Report& report, std::string_view key,
                   const std::optional<Comparison>& comparison,
                   JsonWriter& json) {
  json.SetIf(comparison.has_value(), key,
             [&] { SetComparison(report, *comparison, json); });
}

}  // namespace boardbench

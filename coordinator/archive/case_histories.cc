#include "coordinator/archive/case_histories.h"

#include <algorithm>
#include <utility>

#include "common/base/status_macros.h"
#include "reports/analysis/gate/history.h"

namespace boardbench::archive {

absl::StatusOr<std::optional<model::CaseHistory>> CaseHistories::Trace(
    model::Series series) {
  if (std::ranges::all_of(series.observations,
                          [](const model::Observation& seen) {
                            return seen.status == v1::CASE_UNSUPPORTED;
                          }))
    return std::nullopt;
  const std::string& latest = series.observations.back().occasion->run_id;
  if (!secrets_.contains(latest)) {
    const absl::StatusOr<v1::RunRecord> run =
        store_.reader().LoadOutline(latest);
    // It was pruned just now, and its secrets can no longer be told.
    if (absl::IsNotFound(run.status())) return std::nullopt;
    RETURN_IF_ERROR(run.status());
    secrets_.emplace(latest, run->plan());
  }
  secrets_.at(latest).Conceal(series.label);
  return gate::TraceHistory(std::move(series));
}

}  // namespace boardbench::archive

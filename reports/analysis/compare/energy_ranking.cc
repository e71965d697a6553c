#include "reports/analysis/compare/energy_ranking.h"

#include <map>
#include <string>
#include <vector>

#include "reports/analysis/compare/comparisons.h"

namespace boardbench {

void CompareEnergy(Report& report) {
  for (const ReportedCase& reported : report.cases) {
    const auto energy_of = [&](size_t index) -> std::optional<Energy>& {
      return report.results[index].measurement->board.energy;
    };
    std::map<std::string, size_t> least_by_scope;
    for (const size_t index : reported.ranking) {
      if (!energy_of(index)) continue;
      size_t& least =
          least_by_scope.try_emplace(energy_of(index)->source.scope(), index)
              .first->second;
      if (energy_of(index)->joules.value < energy_of(least)->joules.value)
        least = index;
    }
    for (const size_t index : reported.ranking) {
      if (!energy_of(index)) continue;
      const size_t least = least_by_scope.at(energy_of(index)->source.scope());
      if (least == index) continue;
      energy_of(index)->against_least =
          Judge(least, EstimateUnpairedRatio(energy_of(index)->joules,
                                             energy_of(least)->joules));
    }
  }
}

}  // namespace boardbench

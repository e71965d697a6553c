// A case's id, label and group, all made from what the suite says of it.
#ifndef BOARDBENCH_COORDINATOR_PLAN_CASES_CASE_IDENTITY_H_
#define BOARDBENCH_COORDINATOR_PLAN_CASES_CASE_IDENTITY_H_

#include <map>
#include <string>
#include <vector>

#include "coordinator/suite/suite.h"

namespace boardbench::cases {

// One combination of a table's back ends and sweeps.
struct SweepPoint {
  const suite::CaseTable* table = nullptr;
  std::string backend;
  // Those that differ from the defaults. Leaving defaults out keeps ids as they
  // are when a workload gains a parameter.
  std::map<std::string, catalog::ParamValue> params;
};

// Whether a `data` file sets this parameter, so that its default does not
// apply.
inline bool ComesFromData(const std::string& param) {
  return param == "rows" || param == "features";
}

// A point's workload, its back end, a parameter, or an entry of a table.
struct Trait {
  // Such as "n" or "env.THREADS".
  std::string key;
  // Such as "n" or "THREADS".
  std::string name;
  std::string value;
  // Null for the workload and the back end.
  const catalog::ParamSpec* param = nullptr;
  // It is not a default.
  bool given = false;
};

std::vector<Trait> Traits(const SweepPoint& point);

// Stored results are matched by this, so it must never change.
std::string CaseId(const SweepPoint& point);

// Equal for points that compute the same thing under the same settings.
std::string GroupId(const SweepPoint& point);

// For each point, its name and what tells it from the others of that name.
std::vector<std::string> CaseLabels(const std::vector<SweepPoint>& points);

}  // namespace boardbench::cases

#endif  // BOARDBENCH_COORDINATOR_PLAN_CASES_CASE_IDENTITY_H_

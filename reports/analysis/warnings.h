// Reasons to trust a result less, and what to do about each.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_WARNINGS_H_
#define BOARDBENCH_REPORTS_ANALYSIS_WARNINGS_H_

#include <vector>

#include "reports/model/report.h"

namespace boardbench {

// Call once the report has its comparisons.
std::vector<Warning> FindWarnings(const Report& report);

// For each result, the warnings that name its case. They point into the report.
std::vector<std::vector<const Warning*>> WarningsByResult(const Report& report);

struct WarningText {
  // For scripts: "no_interval".
  const char* name;
  // For people: "No interval".
  const char* title;
  // What happened and what to do, in whole sentences.
  const char* advice;
};

WarningText TextOf(WarningKind kind);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_ANALYSIS_WARNINGS_H_

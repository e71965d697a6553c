// Findings in words. Every figure in them comes from the finding or its report.
#ifndef BOARDBENCH_REPORTS_EXPLAIN_SENTENCES_H_
#define BOARDBENCH_REPORTS_EXPLAIN_SENTENCES_H_

#include <string>

#include "reports/explain/crossover.h"
#include "reports/report.h"

namespace boardbench {

struct FindingText {
  // What it is about: "nano-1, linreg cuda".
  std::string subject;
  // A few sentences.
  std::string body;
};

FindingText TextOf(const Report& report, const Finding& finding);

// As in results.json: "start_up", "launches", ...
std::string CauseName(Cause cause);
// For people: "start-up", "making the inputs", ...
std::string CauseText(Cause cause);
// As in results.json: "missing_probe", ...
std::string DoubtName(Doubt doubt);

// For a table's cell: "memory, 92% of limit", "launches, 91% of time". Empty if
// no cause was found.
std::string BoundText(const Bound& bound);

// The words that the labels of these results share, such as "matmul cuda".
std::string SharedLabel(const Report& report, const Curve& curve);

}  // namespace boardbench

#endif  // BOARDBENCH_REPORTS_EXPLAIN_SENTENCES_H_
